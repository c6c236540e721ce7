/**
 * {@code @Switchable}, and the switches by which an operator turns features off or sheds traffic.
 */
@NullMarked
package dev.fusebox.core.guard.switchable;

import org.jspecify.annotations.NullMarked;
