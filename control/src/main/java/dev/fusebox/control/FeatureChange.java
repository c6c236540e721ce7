package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Turns a feature off or on.
 *
 * @param lease how long it stays off, or null for until it is turned on
 */
public record FeatureChange(
    String feature,
    @JsonProperty(required = true) boolean on,
    @JsonProperty("for") @Nullable Duration lease,
    @Nullable String note) {
  public FeatureChange {
    feature = Checks.text("feature", feature);
    Checks.lease(lease);
    note = Checks.optionalText("note", note);
  }
}
