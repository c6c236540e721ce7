package dev.fusebox.lab.plan.input;

import dev.fusebox.control.yaml.YamlNode;

/**
 * An input that was measured, and takes the place of the file's value.
 *
 * @param key the plan's key, such as {@code fleet.safeRate}
 * @param value as the file would have it
 * @param how where the value came from, for the report
 */
public record MeasuredInput(String key, String value, String how) {
  public static final String PREFIX = "measured: ";
  static final String AMPLIFICATION = "failure.retryAmplification";

  public YamlNode asChange() {
    return YamlNode.assignment(key + "=" + value, PREFIX + how);
  }

  /**
   * Whether the plan file's value should be kept. Measured retries are only a lower bound on those
   * during a failure, so a higher planned value wins.
   */
  public boolean understates(YamlNode file) {
    return key.equals(AMPLIFICATION)
        && file.get("failure")
            .flatMap(failure -> failure.get("retryAmplification"))
            .filter(planned -> planned.as(Quantities::factor).exceeds(Quantities.factor(value)))
            .isPresent();
  }
}
