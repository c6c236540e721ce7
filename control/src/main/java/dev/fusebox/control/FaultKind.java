package dev.fusebox.control;

import dev.fusebox.control.TargetKind.Trait;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a fault does to a call that it hits, after any delay. Each kind says which targets can take
 * it, and {@link FaultChoice} how it is asked for. Clients and servers interpret the kinds.
 */
public sealed interface FaultKind {
  /** The fields that ask for it, in JSON and in drill files. */
  Map<String, Object> fields();

  /** What a target must have to take it; null if every target can. */
  default @Nullable Trait needs() {
    return null;
  }

  /** Whether the caller gets something other than the real answer. */
  default boolean replacesAnswer() {
    return true;
  }

  /** The fields that make no sense beside it. */
  default List<String> excludes() {
    return List.of();
  }

  /** Why the fields in {@link #excludes} are refused. */
  default String whyExcluded() {
    return "they contradict each other";
  }

  /** Only delays the answer. */
  record Delay() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of();
    }

    @Override
    public boolean replacesAnswer() {
      return false;
    }
  }

  /**
   * Serves only so many calls at once, each for the fault's delay. The rest queue, so latency grows
   * with load.
   */
  record Capacity(int workers) implements FaultKind {
    public static final int MAX_WORKERS = 100_000;

    public Capacity {
      if (workers < 1 || workers > MAX_WORKERS) {
        throw new IllegalArgumentException("allow from 1 to 100,000 calls at once");
      }
    }

    static Capacity parse(String text) {
      return new Capacity(Integer.parseInt(text.strip().replace("_", "")));
    }

    @Override
    public Map<String, Object> fields() {
      return Map.of("capacity", workers);
    }

    @Override
    public boolean replacesAnswer() {
      return false;
    }
  }

  /** Holds the answer until the fault ends. */
  record Hang() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of("hang", true);
    }

    @Override
    public boolean replacesAnswer() {
      return false;
    }

    @Override
    public List<String> excludes() {
      return List.of("delay");
    }
  }

  /**
   * Throws an exception in place of the call.
   *
   * @param error a class name, or {@link FaultSpec#NATURAL_ERROR}
   */
  record Throw(String error) implements FaultKind {
    static @Nullable Throw parse(String text) {
      if (Flags.isFlag(text)) {
        return Flags.parse(text) ? new Throw(FaultSpec.NATURAL_ERROR) : null;
      }
      return of(text);
    }

    static @Nullable Throw of(@Nullable String error) {
      String text = Checks.optionalText("error", error);
      return text == null ? null : new Throw(text);
    }

    /** Whether the exception is whatever the target throws when it really fails. */
    public boolean isNatural() {
      return error.equals(FaultSpec.NATURAL_ERROR);
    }

    @Override
    public Map<String, Object> fields() {
      return Map.of("error", isNatural() ? true : error);
    }
  }

  /**
   * Answers in place of the server.
   *
   * @param code an HTTP status, or a gRPC code from 1 to 16
   */
  record Status(int code) implements FaultKind {
    /** In the order of their codes. */
    private static final List<String> GRPC_NAMES =
        List.of(
            ("ok cancelled unknown invalidargument deadlineexceeded notfound alreadyexists"
                    + " permissiondenied resourceexhausted failedprecondition aborted outofrange"
                    + " unimplemented internal unavailable dataloss unauthenticated")
                .split(" "));

    public Status {
      if ((code < 1 || code >= GRPC_NAMES.size()) && (code < 200 || code > 599)) {
        throw new IllegalArgumentException(
            "status must be an HTTP status from 200 to 599, or a gRPC code from 1 to 16");
      }
    }

    static Status parse(String text) {
      int code = GRPC_NAMES.indexOf(Names.canonical(text));
      return new Status(code >= 0 ? code : Integer.parseInt(text.strip()));
    }

    @Override
    public Map<String, Object> fields() {
      return Map.of("status", code);
    }

    @Override
    public Trait needs() {
      return code < GRPC_NAMES.size() ? Trait.GRPC_CODE : Trait.STATUS;
    }
  }

  /**
   * Returns a value in place of a method's body.
   *
   * @param literal {@code null}, {@code empty}, or a value such as 42
   */
  record Return(String literal) implements FaultKind {
    static Return parse(String text) {
      if (text.isBlank()) {
        throw new IllegalArgumentException("give null, empty or a value such as 42");
      }
      return new Return(Checks.text("the value", text));
    }

    @Override
    public Map<String, Object> fields() {
      return Map.of("return", literal);
    }

    @Override
    public Trait needs() {
      return Trait.RESULT;
    }
  }

  /** Sends the request, and loses the reply as a reset connection does. */
  record Reset() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of("reset", true);
    }

    @Override
    public Trait needs() {
      return Trait.CONNECTION;
    }
  }

  /** Sends the request, and breaks the reply's body off halfway. */
  record Truncate() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of("truncate", true);
    }

    @Override
    public Trait needs() {
      return Trait.REPLY_BODY;
    }
  }

  /** Lets the reply start at once, and spreads its body over this time. */
  record Drip(Duration duration) implements FaultKind {
    public Drip {
      if (duration.isNegative()
          || duration.isZero()
          || duration.compareTo(FaultSpec.MAX_LEASE) > 0) {
        throw new IllegalArgumentException("the body must take more than 0, and 24h at most");
      }
    }

    static Drip parse(String text) {
      return new Drip(Durations.parse(text));
    }

    @Override
    public Map<String, Object> fields() {
      return Map.of("drip", Durations.format(duration));
    }

    @Override
    public Trait needs() {
      return Trait.REPLY_BODY;
    }
  }

  /**
   * The dependency as it is when it is stopped: open connections are lost and new ones are refused.
   * That drains pools which all requests share, so it cannot be kept to some of the calls.
   */
  record Down() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of("down", true);
    }

    @Override
    public Trait needs() {
      return Trait.CONNECTION;
    }

    @Override
    public List<String> excludes() {
      return List.of(
          "whenHeader", "delay", "percent", "first", "nth", "method", "path", "verb", "command");
    }

    @Override
    public String whyExcluded() {
      return "a dependency that is down is down for every call, and its shared pools drain."
          + " Use error to fail only some calls";
    }
  }

  /** Gives a consumer the record again, as a broker does whose consumer failed to commit. */
  record Twice() implements FaultKind {
    @Override
    public Map<String, Object> fields() {
      return Map.of("twice", true);
    }

    @Override
    public Trait needs() {
      return Trait.CONSUMER;
    }
  }
}
