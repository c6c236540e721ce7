/**
 * Mutiny's {@code Uni} and {@code Multi} as return types. It is loaded beside the application's own
 * copy of Mutiny.
 */
@NullMarked
package dev.fusebox.integrations.mutiny;

import org.jspecify.annotations.NullMarked;
