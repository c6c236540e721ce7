/**
 * The circuit breaker and the windows of calls that it judges. It is plain Java that is told the
 * time, and never sleeps or starts a thread.
 */
@NullMarked
package dev.fusebox.core.guard.breaker;

import org.jspecify.annotations.NullMarked;
