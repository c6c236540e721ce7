package dev.fusebox.dashboard.view;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.LimiterStats;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetStats;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a target that change each second, as an array a sixth of the whole target's size.
 */
final class Row extends JsonSerializable.Base {
  private static final Outcome[] OUTCOMES = Outcome.values();

  private final TargetStats target;

  Row(TargetStats target) {
    this.target = target;
  }

  /** Whether a row would tell nothing new. */
  static boolean same(TargetStats before, TargetStats now) {
    return before.calls() == now.calls()
        && before.sent() == now.sent()
        && state(before) == state(now)
        && before.recent().equals(now.recent());
  }

  /** The counts on a wire change with each call, but the overview shows only their rough ratio. */
  private static List<Long> callsOnWires(TargetStats target) {
    return target.wires().stream().map(wire -> Math.round(wire.perCall())).toList();
  }

  /** How a target fails, and to within a few seconds, when it last did. */
  private static List<List<?>> failures(TargetStats target) {
    return target.failures().stream()
        .<List<?>>map(run -> Arrays.asList(run.cause(), run.dependency(), run.last() / 5_000))
        .toList();
  }

  /** Whether a row can tell all that the overview needs of what changed. */
  static boolean suffices(TargetStats before, TargetStats now) {
    if (!before.guards().equals(now.guards())
        || !before.dependencies().equals(now.dependencies())
        || !before.fallbackDependencies().equals(now.fallbackDependencies())
        || !callsOnWires(before).equals(callsOnWires(now))
        || !failures(before).equals(failures(now))
        || forced(before) != forced(now)
        || before.limiters().size() != now.limiters().size()) {
      return false;
    }
    for (int i = 0; i < now.limiters().size(); i++) {
      LimiterStats was = before.limiters().get(i);
      LimiterStats is = now.limiters().get(i);
      if (!was.rate().equals(is.rate()) || was.shared() != is.shared()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void serialize(JsonGenerator out, SerializerProvider provider) throws IOException {
    TargetStats.Recent recent = target.recent();
    out.writeStartArray();
    out.writeString(target.name());
    out.writeNumber(target.calls());
    out.writeNumber(recent.rate());
    out.writeStartArray();
    for (Outcome outcome : OUTCOMES) {
      out.writeNumber(recent.outcomes().get(outcome));
    }
    out.writeEndArray();
    out.writeNumber(recent.fallbacks());
    out.writeNumber(recent.injected());
    provider.defaultSerializeValue(recent.latency().p50(), out);
    provider.defaultSerializeValue(recent.latency().p99(), out);
    provider.defaultSerializeValue(state(target), out);
    out.writeNumber(target.outcomes().failed() + target.outcomes().timedOut());
    out.writeNumber(target.outcomes().refused());
    out.writeNumber(target.sent());
    out.writeEndArray();
  }

  @Override
  public void serializeWithType(JsonGenerator out, SerializerProvider provider, TypeSerializer type)
      throws IOException {
    serialize(out, provider);
  }

  private static @Nullable BreakerState state(TargetStats target) {
    BreakerStats breaker = target.breaker();
    return breaker == null ? null : breaker.state();
  }

  private static boolean forced(TargetStats target) {
    BreakerStats breaker = target.breaker();
    return breaker != null && breaker.forced();
  }
}
