package dev.fusebox.core.guard.switchable;

import dev.fusebox.control.TesterHeader;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One switch: its position for everybody, and the positions that testers hold to their own
 * requests. Anybody may read it; changes come one at a time.
 */
final class SwitchPositions<T> {
  private final T initial;
  private final Clock clock;
  private final LeasedValue<T> shared;

  /** It is replaced, never changed, since calls read it. */
  private volatile Map<TesterHeader, LeasedValue<T>> held = Map.of();

  SwitchPositions(T initial, Clock clock) {
    this.initial = initial;
    this.clock = clock;
    this.shared = new LeasedValue<>(initial, clock);
  }

  LeasedValue<T> shared() {
    return shared;
  }

  Map<TesterHeader, LeasedValue<T>> held() {
    return held;
  }

  /** A tester's position, which is made if need be; with null, everybody's. */
  LeasedValue<T> of(@Nullable TesterHeader header) {
    if (header == null) {
      return shared;
    }
    Map<TesterHeader, LeasedValue<T>> more = new LinkedHashMap<>(held);
    LeasedValue<T> own = more.computeIfAbsent(header, unused -> new LeasedValue<>(initial, clock));
    held = more;
    return own;
  }

  /** The positions that are held to the request that this thread is working for. */
  List<T> ofCurrentRequest() {
    InboundRequest request = MarkedRequest.current() == null ? null : InboundRequest.current();
    return request == null
        ? List.of()
        : held.entrySet().stream()
            .filter(own -> own.getKey().hasValue(request.header(own.getKey().name())))
            .map(own -> own.getValue().value())
            .toList();
  }

  /** Reports each position whose lease has run out, and forgets the held ones that are undone. */
  void clearExpired(long now, BiConsumer<@Nullable TesterHeader, T> expired) {
    if (shared.clearExpired(now)) {
      expired.accept(null, shared.value());
    }
    if (held.isEmpty()) {
      return;
    }
    Map<TesterHeader, LeasedValue<T>> kept = new LinkedHashMap<>();
    held.forEach(
        (header, own) -> {
          if (own.clearExpired(now)) {
            expired.accept(header, own.value());
          }
          if (own.current().lease().isTimed() || !own.value().equals(initial)) {
            kept.put(header, own);
          }
        });
    held = kept;
  }
}
