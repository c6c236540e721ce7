package dev.fusebox.lab.plan.model;

import dev.fusebox.lab.plan.model.Figure.Unit;
import org.jspecify.annotations.Nullable;

/**
 * The smallest fleet, even across zones, whose survivors have a given capacity.
 *
 * @param headroom the survivors' capacity beyond the demand in the failure
 * @param shortfall the background work that does not fit in the headroom
 */
public record Sizing(
    Figure capacity,
    Figure survivors,
    Figure instancesPerZone,
    Figure instances,
    Figure headroom,
    Figure shortfall,
    @Nullable Figure connections) {

  /** Sized for the demand in the failure and the reserve, on which background work then draws. */
  static Sizing required(Plan plan, Demand failure, Background background) {
    return of(plan, failure, background, withReserve(plan, failure, background), Figure.ONE);
  }

  /** Larger still if background work outgrows the reserve, or if the normal peak needs more. */
  static Sizing recommended(Plan plan, Demand failure, Background background) {
    Plan.Fleet fleet = plan.fleet();
    Figure forNormalPeak =
        plan.traffic()
            .peak()
            .over(fleet.reserve().rest())
            .over(fleet.safeRate())
            .over(fleet.zones())
            .as(Unit.COUNT)
            .roundedUp()
            .noted(", for the normal peak");
    Figure capacity =
        withReserve(plan, failure, background)
            .max(failure.demand().plus(background.app()).result());
    return of(plan, failure, background, capacity, forNormalPeak);
  }

  static Figure withReserve(Plan plan, Demand failure, Background background) {
    Figure work =
        plan.fleet().reserveOnTop() ? failure.demand().plus(background.app()) : failure.demand();
    return work.over(plan.fleet().reserve().rest()).result();
  }

  private static Sizing of(
      Plan plan, Demand failure, Background background, Figure capacity, Figure leastPerZone) {
    Plan.Fleet fleet = plan.fleet();
    Figure zonesLeft = fleet.zones().minus(plan.failure().zonesLost()).result();
    Figure survivors = capacity.over(fleet.safeRate()).as(Unit.COUNT).roundedUp();
    Figure perZone = survivors.over(zonesLeft).roundedUp().max(leastPerZone);
    Figure instances = perZone.times(fleet.zones()).result();
    Figure headroom =
        perZone.times(zonesLeft).times(fleet.safeRate()).minus(failure.demand()).as(Unit.RATE);
    Figure pool = fleet.connectionsPerInstance();
    return new Sizing(
        capacity,
        survivors,
        perZone,
        instances,
        headroom,
        background.app().minus(headroom).orZero(),
        pool == null ? null : instances.times(pool).result());
  }
}
