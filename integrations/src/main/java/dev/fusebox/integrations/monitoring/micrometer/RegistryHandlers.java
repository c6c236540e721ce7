package dev.fusebox.integrations.monitoring.micrometer;

import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.monitoring.MeterExport;
import dev.fusebox.integrations.monitoring.Series;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Finds the application's registries, and chooses those to publish in. A registry counts only once
 * it is in use, because a filter that is added after a meter does not apply to that meter.
 */
public final class RegistryHandlers implements Handlers, MeterExport.Destination {
  /** An application has a few. Only tests make more. */
  private static final int MAX_REGISTRIES = 16;

  private final MeterExport export;
  private final List<PublishedMeters> known = new CopyOnWriteArrayList<>();

  public RegistryHandlers(MeterExport export) {
    this.export = export;
    export.add(this);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    // A composite lists its own meters while it is still being put together.
    boolean composites = role.equals("used");
    return (self, args) -> {
      if (!isKnown(self) && (composites || !(self instanceof CompositeMeterRegistry))) {
        add((MeterRegistry) self);
      }
      return null;
    };
  }

  private boolean isKnown(Object registry) {
    for (PublishedMeters each : known) {
      if (each.registry() == registry) {
        return true;
      }
    }
    return false;
  }

  private synchronized void add(MeterRegistry registry) {
    if (known.size() < MAX_REGISTRIES && !registry.isClosed() && !isKnown(registry)) {
      known.add(new PublishedMeters(registry, export));
    }
  }

  /**
   * Publishes through the widest composites, so that their filters apply, and so that no registry
   * gets a meter twice.
   */
  @Override
  public void publish(Set<Series> series) {
    List<Reach> reaches = new ArrayList<>();
    List<PublishedMeters> candidates = List.copyOf(known);
    for (PublishedMeters meters : candidates) {
      MeterRegistry registry = meters.registry();
      if (registry == null || registry.isClosed()) {
        meters.publish(Set.of());
        known.remove(meters);
      } else {
        reaches.add(new Reach(meters, withChildren(registry, new HashSet<>())));
      }
    }
    reaches.sort(Comparator.comparingInt(reach -> -reach.registries.size()));
    Set<MeterRegistry> covered = new HashSet<>();
    List<PublishedMeters> chosen = new ArrayList<>();
    for (Reach reach : reaches) {
      if (Collections.disjoint(covered, reach.registries)) {
        covered.addAll(reach.registries);
        chosen.add(reach.meters);
      } else {
        reach.meters.publish(Set.of());
      }
    }
    chosen.forEach(meters -> meters.publish(series));
  }

  /** The registries that a meter gets to, if it is published in one of them. */
  private record Reach(PublishedMeters meters, Set<MeterRegistry> registries) {}

  private static Set<MeterRegistry> withChildren(MeterRegistry registry, Set<MeterRegistry> found) {
    if (found.add(registry) && registry instanceof CompositeMeterRegistry composite) {
      for (MeterRegistry child : List.copyOf(composite.getRegistries())) {
        withChildren(child, found);
      }
    }
    return found;
  }
}
