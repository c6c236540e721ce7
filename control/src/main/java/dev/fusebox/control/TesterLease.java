package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;

/**
 * Gives the requests that carry a header their own guards and counts for a time, whether or not a
 * fault is held to it. Send it again to renew it, or with {@link Instance#ENDING_LEASE} to end it.
 */
public record TesterLease(TesterHeader header, @JsonProperty("for") Duration lease) {
  public TesterLease {
    Checks.present("header", header);
    FaultSpec.checkLease(Checks.present("for", lease));
  }
}
