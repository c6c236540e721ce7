/** Runs inside Mockito and MockK, on the library's side of the hook mechanism. */
@NullMarked
package dev.fusebox.agent.engine.spy;

import org.jspecify.annotations.NullMarked;
