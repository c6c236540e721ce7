/**
 * The methods and dependencies that are recorded and can be given a fault, and the views of them.
 * It joins the metrics to the faults, and knows guards only through {@link
 * dev.fusebox.core.target.GuardView}.
 */
@NullMarked
package dev.fusebox.core.target;

import org.jspecify.annotations.NullMarked;
