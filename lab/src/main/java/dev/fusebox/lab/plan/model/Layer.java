package dev.fusebox.lab.plan.model;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The verdict on one layer of the system, such as the fleet or the database. The layer holds if all
 * of its conditions are met.
 */
public record Layer(Kind kind, List<Condition> conditions) {
  public enum Kind {
    APPLICATION("application", "Application"),
    HOTTEST_INSTANCE("hottestInstance", "Hottest instance"),
    DATABASE("database", "Database"),
    CONNECTIONS("connections", "Connections"),
    STORAGE("storage", "Storage");

    public final String key;
    public final String title;

    Kind(String key, String title) {
      this.key = key;
      this.title = title;
    }

    public String inProse() {
      return (this == CONNECTIONS ? "the connection limit" : "the " + title)
          .toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Something that must fit.
   *
   * @param fixed the part of the need that stays when traffic falls
   */
  public record Condition(String what, Figure need, Figure fixed, Figure capacity) {
    boolean holds() {
      return !need.exceeds(capacity);
    }

    Figure usage() {
      return need.over(capacity).as(Figure.Unit.SHARE);
    }

    public Figure shortfall() {
      return need.minus(capacity).orZero();
    }

    /** The usage if traffic were a multiple of the planned peak. */
    public double usageAt(double multiple) {
      double steady = fixed.doubleValue();
      return (steady + (need.doubleValue() - steady) * multiple) / capacity.doubleValue();
    }

    /** The highest peak that still fits; empty if it fits whatever the traffic. */
    Optional<Figure> highestPeak(Figure peak) {
      if (!need.exceeds(fixed)) {
        return holds() ? Optional.empty() : Optional.of(Figure.NO_RATE);
      }
      return Optional.of(
          fixed.isZero()
              ? peak.times(capacity).over(need).result()
              : peak.times(capacity.minus(fixed)).over(need.minus(fixed)).orZero());
    }
  }

  public boolean holds() {
    return conditions.stream().allMatch(Condition::holds);
  }

  public Condition tightest() {
    return Collections.max(conditions, Comparator.comparing(Condition::usage));
  }

  /** The highest peak that this layer carries; empty if requests a second do not decide it. */
  public Optional<Figure> highestPeak(Figure peak) {
    return kind == Kind.STORAGE
        ? Optional.empty()
        : conditions.stream().flatMap(each -> each.highestPeak(peak).stream()).reduce(Figure::min);
  }
}
