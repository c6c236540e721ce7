package dev.fusebox.lab.plan;

import dev.fusebox.control.yaml.YamlNode;

/**
 * An input that was measured, and takes the place of the file's value.
 *
 * @param key the plan's key, such as {@code fleet.safeRate}
 * @param value as the file would have it
 * @param how where the value came from, for the report
 */
public record Measurement(String key, String value, String how) {
  static final String PREFIX = "measured: ";
  static final String AMPLIFICATION = "failure.retryAmplification";

  YamlNode asChange() {
    return YamlNode.assignment(key + "=" + value, PREFIX + how);
  }

  /**
   * Retries that were seen are the least that a failure brings, so a higher planned value stays.
   */
  boolean understates(YamlNode file) {
    return key.equals(AMPLIFICATION)
        && file.get("failure")
            .flatMap(failure -> failure.get("retryAmplification"))
            .filter(planned -> planned.as(Quantities::factor).exceeds(Quantities.factor(value)))
            .isPresent();
  }
}
