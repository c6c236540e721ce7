package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonValue;

/** How a call ended. Each call has exactly one, whatever its retries and fallback did. */
public enum Outcome {
  OK("ok"),
  FAILED("failed"),
  TIMED_OUT("timedOut"),
  LIMITED("limited"),
  OPEN("open"),
  FULL("full"),
  SHED("shed"),
  OFF("off"),
  IGNORED("ignored"),
  CANCELLED("cancelled");

  private final String key;

  Outcome(String key) {
    this.key = key;
  }

  /** The name in JSON, metrics and headers, such as {@code timedOut}. */
  @JsonValue
  public String key() {
    return key;
  }

  /** Whether a guard refused the call, so that it has no latency. */
  public boolean isRefusal() {
    return this == LIMITED || this == OPEN || this == FULL || this == SHED || this == OFF;
  }
}
