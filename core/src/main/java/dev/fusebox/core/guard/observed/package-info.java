/** {@code @Observed}: a method that is recorded, and not guarded. */
@NullMarked
package dev.fusebox.core.guard.observed;

import org.jspecify.annotations.NullMarked;
