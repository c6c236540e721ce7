package dev.fusebox.lab.plan;

import dev.fusebox.lab.plan.model.Assessment;
import java.util.List;

/**
 * The plan with something changed: a way out, or one of the file's scenarios.
 *
 * @param changes the change as {@code --set} would take it; empty for a scenario
 * @param cost what it gives up
 */
record Alternative(String name, List<String> changes, String cost, Assessment assessment) {}
