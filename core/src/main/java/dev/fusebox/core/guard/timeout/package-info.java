/** {@code @Timeout}: gives each attempt a deadline, which the call's driver then enforces. */
@NullMarked
package dev.fusebox.core.guard.timeout;

import org.jspecify.annotations.NullMarked;
