package dev.fusebox.control;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a {@link FaultSpec}, from typed values or from text as people write it. */
public final class FaultBuilder {
  /** The keys that {@link #set} takes. */
  public static final List<String> KEYS =
      List.of(
          "id",
          "target",
          "delay",
          "jitter",
          "hang",
          "error",
          "status",
          "body",
          "reset",
          "percent",
          "first",
          "seed",
          "method",
          "path",
          "verb",
          "command",
          "whenHeader",
          "for",
          "note");

  /** In the order of their codes. */
  private static final List<String> GRPC_STATUSES =
      List.of(
          "ok",
          "cancelled",
          "unknown",
          "invalidargument",
          "deadlineexceeded",
          "notfound",
          "alreadyexists",
          "permissiondenied",
          "resourceexhausted",
          "failedprecondition",
          "aborted",
          "outofrange",
          "unimplemented",
          "internal",
          "unavailable",
          "dataloss",
          "unauthenticated");

  private @Nullable String id;
  private String target = "";
  private Duration delay = Duration.ZERO;
  private Duration jitter = Duration.ZERO;
  private boolean hang;
  private @Nullable String error;
  private @Nullable Integer status;
  private @Nullable String body;
  private boolean reset;
  private double percent = 100;
  private @Nullable Long first;
  private @Nullable Long seed;
  private @Nullable String method;
  private @Nullable String path;
  private @Nullable String verb;
  private @Nullable String command;
  private @Nullable String whenHeader;
  private Duration lease = FaultSpec.DEFAULT_LEASE;
  private @Nullable String note;

  public FaultBuilder id(@Nullable String id) {
    this.id = id;
    return this;
  }

  public FaultBuilder target(String target) {
    this.target = target;
    return this;
  }

  public FaultBuilder delay(Duration delay) {
    this.delay = delay;
    return this;
  }

  public FaultBuilder jitter(Duration jitter) {
    this.jitter = jitter;
    return this;
  }

  public FaultBuilder hang(boolean hang) {
    this.hang = hang;
    return this;
  }

  public FaultBuilder error(@Nullable String error) {
    this.error = error;
    return this;
  }

  public FaultBuilder status(int status) {
    this.status = status;
    return this;
  }

  public FaultBuilder body(@Nullable String body) {
    this.body = body;
    return this;
  }

  public FaultBuilder reset(boolean reset) {
    this.reset = reset;
    return this;
  }

  public FaultBuilder percent(double percent) {
    this.percent = percent;
    return this;
  }

  public FaultBuilder first(long first) {
    this.first = first;
    return this;
  }

  public FaultBuilder seed(long seed) {
    this.seed = seed;
    return this;
  }

  public FaultBuilder method(@Nullable String method) {
    this.method = method;
    return this;
  }

  public FaultBuilder path(@Nullable String path) {
    this.path = path;
    return this;
  }

  public FaultBuilder verb(@Nullable String verb) {
    this.verb = verb;
    return this;
  }

  public FaultBuilder command(@Nullable String command) {
    this.command = command;
    return this;
  }

  public FaultBuilder whenHeader(@Nullable String whenHeader) {
    this.whenHeader = whenHeader;
    return this;
  }

  public FaultBuilder lease(Duration lease) {
    this.lease = lease;
    return this;
  }

  public FaultBuilder note(@Nullable String note) {
    this.note = note;
    return this;
  }

  /** Fails calls with whatever the target throws when it really fails. */
  public FaultBuilder naturalError() {
    return error(FaultSpec.NATURAL_ERROR);
  }

  /** Sets one of {@link #KEYS} from text. A status may be a gRPC name; null text sets nothing. */
  public FaultBuilder set(String key, @Nullable String text) {
    if (text == null) {
      return this;
    }
    try {
      return switch (Names.canonical(key)) {
        case "id" -> id(text);
        case "target" -> target(text);
        case "delay" -> delay(Durations.parse(text));
        case "jitter" -> jitter(Durations.parse(text));
        case "hang" -> hang(Flags.parse(text));
        case "error" ->
            Flags.isFlag(text)
                ? error(Flags.parse(text) ? FaultSpec.NATURAL_ERROR : null)
                : error(text);
        case "status" -> status(statusCode(text));
        case "body" -> body(text);
        case "reset" -> reset(Flags.parse(text));
        case "percent" -> percent(Numbers.parse(text.replace('%', ' ').strip()).doubleValue());
        case "first" -> first(whole(text));
        case "seed" -> seed(whole(text));
        case "method" -> method(text);
        case "path" -> path(text);
        case "verb" -> verb(text);
        case "command" -> command(text);
        case "whenheader" -> whenHeader(text);
        case "for" -> lease(Durations.parse(text));
        case "note" -> note(text);
        default -> throw new IllegalArgumentException(Checks.unknownField(key, KEYS));
      };
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          key + ": " + Names.quote(text) + " is not a whole number", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
    }
  }

  FaultBuilder setAll(Map<String, Object> fields) {
    Set<String> seen = new HashSet<>();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      Object value = field.getValue();
      if (value instanceof Map || value instanceof List) {
        throw new IllegalArgumentException(
            field.getKey() + ": expected one value, not a list or an object");
      }
      if (!seen.add(Names.canonical(field.getKey()))) {
        throw new IllegalArgumentException(field.getKey() + " is given twice");
      }
      if (value == null && Names.canonical(field.getKey()).equals("percent")) {
        // JavaScript writes NaN as null, and the default would fail every call.
        throw new IllegalArgumentException("percent: expected a number; leave it out for 100");
      }
      // A small or large double prints with an exponent, which people do not type.
      Object plain =
          value instanceof Double number && Double.isFinite(number)
              ? Numbers.format(BigDecimal.valueOf(number))
              : value;
      set(field.getKey(), plain == null ? null : plain.toString());
    }
    return this;
  }

  /** The fault, or an {@link IllegalArgumentException} that says what is wrong with it. */
  public FaultSpec build() {
    return new FaultSpec(
        id,
        target,
        delay,
        jitter,
        hang,
        error,
        status,
        body,
        reset,
        percent,
        first,
        seed,
        method,
        path,
        verb,
        command,
        whenHeader,
        lease,
        note);
  }

  private static int statusCode(String text) {
    int code = GRPC_STATUSES.indexOf(Names.canonical(text));
    return code >= 0 ? code : Integer.parseInt(text.strip());
  }

  private static long whole(String text) {
    return Long.parseLong(text.strip().replace("_", ""));
  }
}
