package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TracedCall;

/** The ways in which the audit breaks a call. */
public enum Experiment {
  LOST_REPLY("lost-reply", "--reset", "the reply to %s lost once"),
  ERROR("error", "--error", "%s failing every time"),
  UNAVAILABLE("503", "--status 503", "%s answering 503 every time"),
  HANG("hang", "--hang", "%s hanging"),
  DRIP("drip", "--drip 1m", "the body of %s dripping");

  /** A fault that hits every time stops after so many attempts, which ends an endless retry. */
  static final int MAX_ATTEMPTS = 30;

  private final String id;
  private final String flags;
  private final String words;

  Experiment(String id, String flags, String words) {
    this.id = id;
    this.flags = flags;
    this.words = words;
  }

  public String id() {
    return id;
  }

  /** The flags of {@code fusebox fault add} that do the same. */
  String flags() {
    return flags;
  }

  /** What is done to a call, as it follows "With". */
  String words(CallPoint point) {
    return words.replace("%s", point.toString());
  }

  /** Whether the dependency is out: it gets no attempt of the call. */
  public boolean isOutage() {
    return this == ERROR || this == UNAVAILABLE;
  }

  /** Whether the call is kept waiting until the audit's patience is over. */
  public boolean holdsCall() {
    return this == HANG || this == DRIP;
  }

  /** A Redis or unknown client may share one connection among all requests, so it is not reset. */
  public boolean fits(TracedCall call) {
    TargetKind kind = TargetKind.of(call.target());
    return switch (this) {
      case LOST_REPLY -> kind != TargetKind.REDIS && kind != TargetKind.TCP;
      case UNAVAILABLE, DRIP -> kind == TargetKind.HTTP;
      case ERROR, HANG -> true;
    };
  }

  /** The fault for a call, given the calls of the clean run just before. */
  public TraceOrder.Breakage breakage(CallPoint point, Run before) {
    FaultBuilder fault = FaultSpec.on(point.call().target());
    FaultBuilder chosen =
        switch (this) {
          case LOST_REPLY -> fault.reset(true);
          case ERROR -> fault.naturalError();
          case UNAVAILABLE -> fault.status(503);
          case HANG -> fault.hang(true);
          // The audit lifts the fault when it has waited enough, and the rest then comes at once.
          case DRIP -> fault.drip(FaultSpec.MAX_LEASE);
        };
    int nth = point.nth(before);
    int later = Math.max(0, before.count(point.signature()) - nth);
    return new TraceOrder.Breakage(
        point.signature(), nth, isOutage() ? MAX_ATTEMPTS * (later + 1) : 1, chosen.build());
  }
}
