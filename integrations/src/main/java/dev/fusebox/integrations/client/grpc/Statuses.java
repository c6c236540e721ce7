package dev.fusebox.integrations.client.grpc;

import dev.fusebox.control.FailureCause;
import dev.fusebox.control.FailureCause.Kind;
import dev.fusebox.control.Outcome;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.invoke.FailureCauses;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.WireErrors;
import io.grpc.Status;
import java.net.ConnectException;
import java.net.UnknownHostException;

/** gRPC's statuses for Fusebox's faults, and Fusebox's outcomes for gRPC's statuses. */
final class Statuses {
  private static final int LAST_CODE = 16;
  private static final Status IO_ERROR = Status.UNAVAILABLE.withDescription("io exception");

  private Statuses() {}

  /** The status of a fault that takes the call's place. */
  static Status replacing(ClientCall call, Injection injection) {
    Throwable error = call.error(WireErrors::refused);
    if (error != null) {
      return IO_ERROR.withCause(error);
    }
    int code = injection.status();
    Status status = code <= LAST_CODE ? Status.fromCodeValue(code) : ofHttp(code);
    return injection.body().isEmpty() ? status : status.withDescription(injection.body());
  }

  /** What a client makes of a proxy's HTTP status, by gRPC's own table. */
  private static Status ofHttp(int code) {
    Status status =
        switch (code) {
          case 400, 431 -> Status.INTERNAL;
          case 401 -> Status.UNAUTHENTICATED;
          case 403 -> Status.PERMISSION_DENIED;
          case 404 -> Status.UNIMPLEMENTED;
          case 429, 502, 503, 504 -> Status.UNAVAILABLE;
          default -> Status.UNKNOWN;
        };
    return status.withDescription("HTTP status code " + code);
  }

  static Status reset() {
    return IO_ERROR.withCause(WireErrors.reset());
  }

  static boolean neverConnected(Status status) {
    return status.getCause() instanceof ConnectException
        || status.getCause() instanceof UnknownHostException;
  }

  /** A status that the client made for a broken connection has the socket's error as its cause. */
  static FailureCause cause(Status status) {
    Throwable local = status.getCause();
    boolean late = status.getCode() == Status.Code.DEADLINE_EXCEEDED;
    return local != null
        ? FailureCauses.of(local, late)
        : new FailureCause(late ? Kind.TIMEOUT : Kind.STATUS, status.getCode().name());
  }

  /** As with HTTP, an answer that blames the request shows that the server works. */
  static Outcome outcome(Status status) {
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED -> Outcome.TIMED_OUT;
      case CANCELLED -> Outcome.CANCELLED;
      case UNKNOWN, UNIMPLEMENTED, INTERNAL, UNAVAILABLE, DATA_LOSS -> Outcome.FAILED;
      default -> Outcome.OK;
    };
  }
}
