/** Runs inside Mockito and MockK, on the library's side of the hook mechanism. */
@NullMarked
package dev.fusebox.integrations.spy;

import org.jspecify.annotations.NullMarked;
