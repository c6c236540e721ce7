/**
 * The methods and dependencies that are recorded and can be given a fault, and the views of them.
 * It joins the metrics to the faults, and knows guards only through {@link
 * dev.fusebox.agent.target.GuardView}.
 */
@NullMarked
package dev.fusebox.agent.target;

import org.jspecify.annotations.NullMarked;
