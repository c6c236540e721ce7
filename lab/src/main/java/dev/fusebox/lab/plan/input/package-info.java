/**
 * Reads a capacity plan's inputs: the plan file, a knee drill's report, and the traffic that
 * running agents have seen.
 */
@NullMarked
package dev.fusebox.lab.plan.input;

import org.jspecify.annotations.NullMarked;
