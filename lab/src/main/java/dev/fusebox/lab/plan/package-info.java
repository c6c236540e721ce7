/**
 * The capacity plan: reads a plan file, judges each layer against failures that come together, and
 * writes the report, the runbook and the settings. All arithmetic is on exact fractions, and every
 * figure carries its working. It uses {@code control}, {@code lab.report} and a knee drill's
 * result.
 */
@NullMarked
package dev.fusebox.lab.plan;

import org.jspecify.annotations.NullMarked;
