package dev.fusebox.lab.plan.model;

import dev.fusebox.lab.plan.model.Layer.Condition;
import dev.fusebox.lab.plan.model.Layer.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan worked through: its loads, the fleet that it needs, and the verdict on each layer. */
public final class Assessment {
  public final Plan plan;
  public final Demand normal;
  public final Demand failure;
  public final Background background;
  public final Sizing required;
  public final Sizing recommended;
  public final @Nullable Space space;
  public final List<Layer> layers;

  public Assessment(Plan plan) {
    this.plan = plan;
    normal = Demand.normal(plan);
    failure = Demand.inFailure(plan);
    background = Background.of(plan);
    required = Sizing.required(plan, failure, background);
    recommended = Sizing.recommended(plan, failure, background);
    space = plan.storage() == null ? null : Space.of(plan.storage());
    layers =
        Stream.of(application(), hottestInstance(), database(), connections(), storage())
            .filter(layer -> !layer.conditions().isEmpty())
            .toList();
  }

  public boolean holds() {
    return layers.stream().allMatch(Layer::holds);
  }

  public Optional<Layer> layer(Kind kind) {
    return layers.stream().filter(layer -> layer.kind() == kind).findFirst();
  }

  /** The layer that gives way at the lowest traffic; in a plan that holds, as traffic grows. */
  public Layer weakest() {
    Figure peak = plan.traffic().peak();
    Comparator<Layer> byPeak =
        Comparator.comparing(
            layer -> layer.highestPeak(peak).orElse(null), Comparator.nullsLast(Figure::compareTo));
    return Collections.min(layers, Comparator.comparing(Layer::holds).thenComparing(byPeak));
  }

  /** The highest peak that every layer carries through the failure. */
  public Figure highestPeak() {
    return layers.stream()
        .flatMap(layer -> layer.highestPeak(plan.traffic().peak()).stream())
        .reduce(Figure::min)
        .orElseThrow();
  }

  public Figure databaseWithBackground() {
    return failure.databaseTotal().plus(background.database()).result();
  }

  private Layer application() {
    Figure usable = plan.fleet().reserve().rest();
    Figure jobs = background.app();
    Figure withReserve = Sizing.withReserve(plan, failure, background);
    List<Condition> conditions = new ArrayList<>();
    if (plan.fleet().reserveOnTop()) {
      conditions.add(
          new Condition(
              "demand, background work and reserve",
              withReserve,
              jobs.over(usable).result(),
              failure.capacity()));
    } else {
      conditions.add(
          new Condition("demand and reserve", withReserve, Figure.NO_RATE, failure.capacity()));
      Figure withJobs = failure.demand().plus(jobs).result();
      if (!jobs.isZero()) {
        conditions.add(
            new Condition("demand and background work", withJobs, jobs, failure.capacity()));
      }
    }
    Figure atNormalPeak = normal.demand().over(usable).result();
    conditions.add(
        new Condition("normal peak and reserve", atNormalPeak, Figure.NO_RATE, normal.capacity()));
    return new Layer(Kind.APPLICATION, conditions);
  }

  private Layer hottestInstance() {
    Figure share = plan.traffic().hottestInstance();
    if (share == null) {
      return new Layer(Kind.HOTTEST_INSTANCE, List.of());
    }
    Figure load = failure.demand().max(normal.demand()).times(share).result();
    return new Layer(
        Kind.HOTTEST_INSTANCE,
        List.of(
            new Condition("its share of demand", load, Figure.NO_RATE, plan.fleet().safeRate())));
  }

  private Layer database() {
    Figure safeRate = plan.database().safeRate();
    if (safeRate == null) {
      return new Layer(Kind.DATABASE, List.of());
    }
    Figure jobs = background.database();
    Condition inFailure =
        jobs.isZero()
            ? new Condition("accesses", failure.databaseTotal(), jobs, safeRate)
            : new Condition(
                "accesses and background work", databaseWithBackground(), jobs, safeRate);
    Condition atNormalPeak =
        new Condition(
            "accesses at the normal peak", normal.databaseTotal(), Figure.NO_RATE, safeRate);
    return new Layer(Kind.DATABASE, List.of(inFailure, atNormalPeak));
  }

  private Layer connections() {
    Figure pool = plan.fleet().connectionsPerInstance();
    Figure limit = plan.database().maxConnections();
    if (pool == null || limit == null) {
      return new Layer(Kind.CONNECTIONS, List.of());
    }
    Figure open = normal.instances().times(pool).result();
    return new Layer(
        Kind.CONNECTIONS, List.of(new Condition("every instance's pool", open, open, limit)));
  }

  private Layer storage() {
    if (space == null || space.capacity() == null) {
      return new Layer(Kind.STORAGE, List.of());
    }
    Condition fits =
        new Condition("data on disk", space.onDisk(), space.onDisk(), space.capacity());
    return new Layer(Kind.STORAGE, List.of(fits));
  }
}
