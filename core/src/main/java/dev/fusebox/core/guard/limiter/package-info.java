/**
 * Rate limits: four algorithms, for a whole method or for each key. It is plain Java that is told
 * the time, and never sleeps or starts a thread.
 */
@NullMarked
package dev.fusebox.core.guard.limiter;

import org.jspecify.annotations.NullMarked;
