/**
 * Turns the application's arguments into keys that are safe to keep in a table. It uses the JDK
 * alone.
 */
@NullMarked
package dev.fusebox.core.guard.key;

import org.jspecify.annotations.NullMarked;
