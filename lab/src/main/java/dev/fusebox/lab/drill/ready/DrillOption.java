package dev.fusebox.lab.drill.ready;

import static dev.fusebox.lab.drill.ready.DrillKind.BREAKER;
import static dev.fusebox.lab.drill.ready.DrillKind.FALLBACK;
import static dev.fusebox.lab.drill.ready.DrillKind.KNEE;
import static dev.fusebox.lab.drill.ready.DrillKind.LIMITER;
import static dev.fusebox.lab.drill.ready.DrillKind.OVERLOAD;
import static java.util.stream.Collectors.joining;

import dev.fusebox.lab.drill.DrillOrder;
import java.util.List;
import java.util.Locale;

/** What a user may say about a ready-made drill, on the command line or in a {@link DrillOrder}. */
@SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
public enum DrillOption {
  RATE("RATE", "The load, such as 50/s: above the limit for limiter, the first step for knee."),
  FOR("DURATION", "The length of each measured phase or step."),
  WARM_UP("DURATION", "The length of the warm-up (2s)."),
  TIMEOUT("DURATION", "When a request is given up (10s)."),
  WATCH("", "Send nothing, and judge traffic from elsewhere.", BREAKER, LIMITER, FALLBACK),
  DEPENDENCY("TARGET", "Where to inject the fault.", BREAKER, FALLBACK),
  ERROR("CLASS", "The exception to inject.", BREAKER, FALLBACK),
  STATUS("CODE", "Inject this status in place of an exception.", BREAKER, FALLBACK),
  STATUS_BODY("TEXT", "The body of the injected status.", BREAKER, FALLBACK),
  EXPECT_CALLS("N", "The failures after which the breaker is meant to open.", BREAKER),
  EXPECT_RECOVERY(
      "DURATION", "How soon after the fault all is meant to be well.", BREAKER, FALLBACK),
  EXPECT_RATE(
      "RATE", "What all instances together are meant to admit, or to carry.", LIMITER, KNEE),
  WITHIN(
      "DURATION", "How fast a refusal (100ms) or a fallback (200ms) must be.", LIMITER, FALLBACK),
  REFUSED_STATUS("CODE", "The status of a refusal, if not 429 or 503.", LIMITER),
  FALLBACK_BODY("TEXT", "Text that only a fallback's answer holds.", LIMITER, FALLBACK),
  P99(
      "DURATION",
      "The latency target (3 times the idle median; for knee, at least 200ms).",
      KNEE,
      OVERLOAD),
  ERRORS("PERCENT", "The target for errors and degraded answers (1%).", KNEE),
  MAX_RATE("RATE", "The highest rate to try (10000/s).", KNEE),
  RESERVE_FACTOR("FACTOR", "The limit to set, as a share of the safe rate (0.65).", KNEE),
  CAPACITY("N", "The calls that the target can serve at once (6).", OVERLOAD),
  DELAY("DURATION", "How long each of them takes (100ms).", OVERLOAD),
  SKIP("IDS", "Criteria to leave out of the verdict, with commas between."),
  STRICT("", "Fail on warnings too.");

  private final String label;
  private final String help;
  private final List<DrillKind> drills;

  DrillOption(String label, String help, DrillKind... drills) {
    this.label = label;
    this.help = help;
    this.drills = List.of(drills);
  }

  /** As a flag, such as {@code --expect-rate}. */
  public String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What kind of value it takes; empty if it is only on or off. */
  public String label() {
    return label;
  }

  /** A sentence for the help, after the drills that it applies to. */
  public String help() {
    return drills.isEmpty()
        ? help
        : drills.stream().map(DrillKind::key).collect(joining(", ", "(", ") ")) + help;
  }

  boolean appliesTo(DrillKind kind) {
    return drills.isEmpty() || drills.contains(kind);
  }
}
