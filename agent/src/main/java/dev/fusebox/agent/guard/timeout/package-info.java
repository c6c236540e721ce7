/** {@code @Timeout}: gives each attempt a deadline, which the call's driver then enforces. */
@NullMarked
package dev.fusebox.agent.guard.timeout;

import org.jspecify.annotations.NullMarked;
