package dev.fusebox.control;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds a {@link FaultSpec}, from typed values or from text as people write it. */
public final class FaultBuilder {
  /** The keys that {@link #set} takes. */
  public static final List<String> KEYS = FaultField.all().stream().map(FaultField::key).toList();

  /** The kinds that were asked for, by key. More than one is refused when the fault is built. */
  private final Map<String, FaultKind> kinds = new LinkedHashMap<>();

  private @Nullable String id;
  private String target = "";
  private Duration delay = Duration.ZERO;
  private Duration jitter = Duration.ZERO;
  private @Nullable String body;
  private double percent = 100;
  private @Nullable Long first;
  private @Nullable Long nth;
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

  public FaultBuilder capacity(int workers) {
    return set("capacity", String.valueOf(workers));
  }

  public FaultBuilder hang(boolean hang) {
    return set("hang", String.valueOf(hang));
  }

  public FaultBuilder error(@Nullable String error) {
    return choose("error", FaultKind.Throw.of(error));
  }

  public FaultBuilder status(int status) {
    return choose("status", new FaultKind.Status(status));
  }

  public FaultBuilder body(@Nullable String body) {
    this.body = body;
    return this;
  }

  /** Has a method return {@code null}, {@code empty} or a literal, without running its body. */
  public FaultBuilder returns(@Nullable String literal) {
    return set("return", literal);
  }

  public FaultBuilder reset(boolean reset) {
    return set("reset", String.valueOf(reset));
  }

  public FaultBuilder truncate(boolean truncate) {
    return set("truncate", String.valueOf(truncate));
  }

  public FaultBuilder drip(Duration duration) {
    return choose("drip", new FaultKind.Drip(duration));
  }

  public FaultBuilder down(boolean down) {
    return set("down", String.valueOf(down));
  }

  public FaultBuilder twice(boolean twice) {
    return set("twice", String.valueOf(twice));
  }

  public FaultBuilder percent(double percent) {
    this.percent = percent;
    return this;
  }

  public FaultBuilder first(long first) {
    this.first = first;
    return this;
  }

  public FaultBuilder nth(long nth) {
    this.nth = nth;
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
        case "body" -> body(text);
        case "percent" -> percent(Numbers.parse(text.replace('%', ' ').strip()).doubleValue());
        case "first" -> first(whole(text));
        case "nth" -> nth(whole(text));
        case "seed" -> seed(whole(text));
        case "method" -> method(text);
        case "path" -> path(text);
        case "verb" -> verb(text);
        case "command" -> command(text);
        case "whenheader" -> whenHeader(text);
        case "for" -> lease(Durations.parse(text));
        case "note" -> note(text);
        default -> setKind(key, text);
      };
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          key + ": " + Names.quote(text) + " is not a whole number", e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
    }
  }

  private FaultBuilder setKind(String key, String text) {
    for (FaultChoice choice : FaultChoice.ALL) {
      if (Names.canonical(choice.field().key()).equals(Names.canonical(key))) {
        return choose(choice.field().key(), choice.parser().apply(text));
      }
    }
    throw new IllegalArgumentException(Checks.unknownField(key, KEYS));
  }

  private FaultBuilder choose(String key, @Nullable FaultKind kind) {
    kinds.compute(key, (same, earlier) -> kind);
    return this;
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
      if (plain != null || FaultField.takesNull(field.getKey())) {
        set(field.getKey(), String.valueOf(plain));
      }
    }
    return this;
  }

  /** The fault, or an {@link IllegalArgumentException} that says what is wrong with it. */
  public FaultSpec build() {
    String chosen = String.join(" and ", kinds.keySet());
    if (kinds.size() > 1) {
      throw new IllegalArgumentException("choose one of " + chosen);
    }
    FaultKind kind = kinds.getOrDefault(chosen, new FaultKind.Delay());
    FaultSpec spec =
        new FaultSpec(
            id,
            target,
            delay,
            jitter,
            kind,
            body,
            percent,
            first,
            nth,
            seed,
            method,
            path,
            verb,
            command,
            whenHeader,
            lease,
            note);
    Map<String, Object> given = spec.fields();
    given.remove("percent", 100);
    if (TargetKind.of(spec.target()) == TargetKind.KAFKA) {
      // Producers and consumers share no connection, so a topic can be down for producers alone.
      given.remove("command");
    }
    for (String key : kind.excludes()) {
      if (given.containsKey(key)) {
        throw new IllegalArgumentException(
            "choose one of " + key + " and " + chosen + ": " + kind.whyExcluded());
      }
    }
    return spec;
  }

  private static long whole(String text) {
    return Long.parseLong(text.strip().replace("_", ""));
  }
}
