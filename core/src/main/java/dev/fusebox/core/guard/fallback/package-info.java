/**
 * The last good results of {@code @Fallback(lastGood)}: how they are copied, how much heap they may
 * take, and which failures they may answer. It is told the time, and never starts a thread.
 */
@NullMarked
package dev.fusebox.core.guard.fallback;

import org.jspecify.annotations.NullMarked;
