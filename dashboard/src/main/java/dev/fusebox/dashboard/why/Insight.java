package dev.fusebox.dashboard.why;

import org.jspecify.annotations.Nullable;

/**
 * A sentence that explains what the figures show.
 *
 * @param kind names the rule, and stays the same while the figures in the sentence change
 * @param fault the id of the fault that it is about
 */
public record Insight(
    String kind,
    Severity severity,
    @Nullable String target,
    @Nullable String fault,
    String sentence) {
  /** How much attention it needs. */
  public enum Severity {
    INFO,
    WARNING,
    CRITICAL
  }
}
