package dev.fusebox.integrations.monitoring.micrometer;

import dev.fusebox.integrations.monitoring.MeterExport;
import dev.fusebox.integrations.monitoring.Series;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The meters that the agent has put in one registry, which it does not keep alive. */
final class PublishedMeters {
  private final WeakReference<MeterRegistry> registry;
  private final MeterExport export;

  /** A meter refers to its series weakly, so the keys here keep the meters working. */
  private final Map<Series, Meter.Id> ids = new HashMap<>();

  PublishedMeters(MeterRegistry registry, MeterExport export) {
    this.registry = new WeakReference<>(registry);
    this.export = export;
  }

  @Nullable MeterRegistry registry() {
    return registry.get();
  }

  /** Adds and removes meters, until there is one for each of these series. */
  void publish(Set<Series> wanted) {
    MeterRegistry target = registry.get();
    if (target == null) {
      return;
    }
    for (var each = ids.entrySet().iterator(); each.hasNext(); ) {
      Map.Entry<Series, Meter.Id> published = each.next();
      if (!wanted.contains(published.getKey())) {
        target.remove(published.getValue());
        each.remove();
      }
    }
    for (Series series : wanted) {
      if (!ids.containsKey(series)) {
        ids.put(series, register(target, series).getId());
      }
    }
  }

  private Meter register(MeterRegistry target, Series series) {
    String[] tags = series.labels().toArray();
    return switch (series.type()) {
      case COUNTER ->
          FunctionCounter.builder(series.name(), series, export::amount)
              .description(series.help())
              .tags(tags)
              .register(target);
      case GAUGE ->
          Gauge.builder(series.name(), series, export::amount)
              .description(series.help())
              .tags(tags)
              .register(target);
      case TIMER ->
          FunctionTimer.builder(
                  series.name(), series, export::count, export::amount, TimeUnit.NANOSECONDS)
              .description(series.help())
              .tags(tags)
              .register(target);
    };
  }
}
