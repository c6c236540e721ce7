/**
 * When to try again, and whether the dependency can afford it. It is plain Java that is told the
 * time, and never sleeps or starts a thread.
 */
@NullMarked
package dev.fusebox.core.guard.retry;

import org.jspecify.annotations.NullMarked;
