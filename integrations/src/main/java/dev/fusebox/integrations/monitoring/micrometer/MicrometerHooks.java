package dev.fusebox.integrations.monitoring.micrometer;

import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import java.util.List;

/** Where a registry shows that it is in use. That also finds one that was made before an attach. */
public final class MicrometerHooks {
  private static final String REGISTRY = "io.micrometer.core.instrument.MeterRegistry";
  private static final String PROMETHEUS = ".PrometheusMeterRegistry";

  private MicrometerHooks() {}

  public static List<HookSet> sets() {
    return List.of(
        HookSet.of(
            "Micrometer",
            "dev.fusebox.integrations.monitoring.micrometer.RegistryHandlers",
            Hook.on(REGISTRY, "getOrCreateMeter", "used"),
            Hook.on(REGISTRY, "find", "used"),
            Hook.on(REGISTRY, "get", "used"),
            Hook.on(REGISTRY, "forEachMeter", "used"),
            Hook.on(REGISTRY, "getMeters", "listed"),
            // Micrometer 1.13 moved this class.
            Hook.on("io.micrometer.prometheus" + PROMETHEUS, "scrape", "used").optional(),
            Hook.on("io.micrometer.prometheusmetrics" + PROMETHEUS, "scrape", "used").optional()));
  }
}
