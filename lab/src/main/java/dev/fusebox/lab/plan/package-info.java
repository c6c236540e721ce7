/**
 * The capacity plan: it assesses a plan file and its scenarios, looks for remedies, and writes the
 * report, the runbook and the settings. It uses the packages beneath it and {@code lab.report}.
 */
@NullMarked
package dev.fusebox.lab.plan;

import org.jspecify.annotations.NullMarked;
