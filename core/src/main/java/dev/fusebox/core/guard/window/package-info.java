/** Counts of recent events, for the guards that judge by time. It uses the JDK alone. */
@NullMarked
package dev.fusebox.core.guard.window;

import org.jspecify.annotations.NullMarked;
