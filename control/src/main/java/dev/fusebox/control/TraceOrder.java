package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Starts a new trace of a tester's requests. It ends that tester's earlier trace and its fault.
 *
 * @param lease keeps the tester, as a {@link TesterLease} does, and is renewed by one
 * @param breakage the fault to inject into one of the calls; null for none
 * @param follow the addresses, as {@code host:port}, whose HTTP requests are given the header
 */
public record TraceOrder(
    TesterHeader header,
    @JsonProperty("for") Duration lease,
    @Nullable Breakage breakage,
    List<String> follow) {
  public TraceOrder {
    new TesterLease(header, lease);
    follow = List.copyOf(Objects.requireNonNullElse(follow, List.of()));
  }

  /**
   * A fault on chosen calls of a trace.
   *
   * @param signature the calls' {@link TracedCall#signature}
   * @param nth the first call with that signature to hit, counted from 1
   * @param times how many such calls in a row to hit
   * @param fault what to do to them. Only its effect is used
   */
  public record Breakage(String signature, int nth, int times, FaultSpec fault) {
    public Breakage {
      if (signature == null || fault == null || nth < 1 || times < 1) {
        throw new IllegalArgumentException(
            "a breakage needs a signature and a fault, and its nth and times are at least 1");
      }
    }
  }

  public TesterLease testerLease() {
    return new TesterLease(header, lease);
  }
}
