/**
 * Decides whether a guard can work on a method, with a class for each guard. A check throws an
 * {@link java.lang.IllegalArgumentException} that names the attribute and the fix.
 */
@NullMarked
package dev.fusebox.agent.weave.check;

import org.jspecify.annotations.NullMarked;
