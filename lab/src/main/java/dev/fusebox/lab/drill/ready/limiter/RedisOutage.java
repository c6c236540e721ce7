package dev.fusebox.lab.drill.ready.limiter;

import dev.fusebox.control.Status;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.ready.TargetLimit;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import java.util.Map;
import java.util.Optional;

/**
 * A time in which Redis did not decide a shared limit, on some instance.
 *
 * @param momentary whether it was as short as a pause of the JVM can cause
 */
record RedisOutage(String what, boolean momentary) {
  private static final int MOMENTARY_ABSENCES = 2;

  /** Looks at a span that has just ended. A limit that is not shared has no such outage. */
  static Optional<RedisOutage> during(Span span, TargetLimit limit, PhaseRunner stage) {
    if (!limit.shared()) {
      return Optional.empty();
    }
    Map<String, Status.Redis> now = stage.ask(member -> member.status().redis());
    for (Map.Entry<String, Status.Redis> member : now.entrySet()) {
      Status.Redis.Mode mode = member.getValue().mode();
      if (mode != Status.Redis.Mode.SHARED) {
        String what =
            mode == Status.Redis.Mode.NONE
                ? "no Redis is configured"
                : "Redis is away, so an instance holds to its own share";
        return Optional.of(
            new RedisOutage(now.size() > 1 ? what + " on " + member.getKey() : what, false));
      }
    }
    return span.redisChanges() == 0
        ? Optional.empty()
        : Optional.of(
            new RedisOutage(
                "Redis came and went, with "
                    + Amounts.count(span.redisChanges(), "change")
                    + " of mode",
                span.redisAbsences() <= MOMENTARY_ABSENCES));
  }

  Diagnosis diagnosis() {
    return new Diagnosis(
        "The limit is meant to be shared, but Redis is not deciding it: " + what + ".",
        "The agents' redis option and its deadline, fusebox status, and the events on the dashboard.");
  }
}
