/** The clock and the timer, which tests replace. It uses the JDK and the log alone. */
@NullMarked
package dev.fusebox.core.time;

import org.jspecify.annotations.NullMarked;
