package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Turns a feature off or on.
 *
 * @param lease how long it stays off, or null for until it is turned on
 * @param whenHeader holds it to one tester's requests; null for everybody's
 */
public record FeatureChange(
    String feature,
    @JsonProperty(required = true) boolean on,
    @JsonProperty("for") @Nullable Duration lease,
    @Nullable String note,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable TesterHeader whenHeader) {
  public FeatureChange(
      String feature, boolean on, @Nullable Duration lease, @Nullable String note) {
    this(feature, on, lease, note, null);
  }

  public FeatureChange {
    feature = Checks.text("feature", feature);
    Checks.lease(lease);
    if (on && lease != null && whenHeader != null) {
      throw new IllegalArgumentException("a header can only turn a feature off for a time, not on");
    }
    note = Checks.optionalText("note", note);
  }
}
