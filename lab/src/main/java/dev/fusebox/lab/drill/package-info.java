/**
 * Drills: load, faults and criteria that prove a guard works. {@link
 * dev.fusebox.lab.drill.DrillRun} runs a ready-made drill or a drill file on any {@code Instance};
 * the packages below hold the engine, the two kinds of script and the result.
 */
@NullMarked
package dev.fusebox.lab.drill;

import org.jspecify.annotations.NullMarked;
