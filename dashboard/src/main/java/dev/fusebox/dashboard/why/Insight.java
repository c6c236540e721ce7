package dev.fusebox.dashboard.why;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sentence that explains what the figures show.
 *
 * @param kind names the rule, and stays the same while the figures in the sentence change
 * @param fault the id of the fault that it is about
 * @param since when the failures that it is about began, in epoch milliseconds
 * @param affected the routes, and then the methods, that these failures hurt
 */
public record Insight(
    String kind,
    Severity severity,
    @Nullable String target,
    @Nullable String fault,
    String sentence,
    @Nullable Long since,
    List<String> affected) {
  /** An insight that is not about failures. */
  public Insight(
      String kind,
      Severity severity,
      @Nullable String target,
      @Nullable String fault,
      String sentence) {
    this(kind, severity, target, fault, sentence, null, List.of());
  }

  /** How much attention it needs. */
  public enum Severity {
    INFO,
    WARNING,
    CRITICAL
  }
}
