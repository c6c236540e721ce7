/**
 * Limits on calls at once, for a whole method or for each key. It is plain Java that never blocks:
 * waiting is left to the holder of a future.
 */
@NullMarked
package dev.fusebox.core.guard.bulkhead;

import org.jspecify.annotations.NullMarked;
