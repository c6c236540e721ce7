package dev.fusebox.lab.plan.model;

import org.jspecify.annotations.Nullable;

/** The demand on the fleet and its database, and the fleet's capacity, under some failures. */
public record Demand(
    Figure instances, Figure capacity, Figure demand, @Nullable Accesses accesses) {
  static Demand normal(Plan plan) {
    Plan.Mix mix = plan.mix();
    return of(
        plan, Figure.ZERO, Figure.ONE, mix == null ? Figure.NONE : mix.cacheHit(), Figure.NONE);
  }

  static Demand inFailure(Plan plan) {
    Plan.Failure failure = plan.failure();
    return of(
        plan,
        failure.zonesLost(),
        failure.retryAmplification(),
        failure.cacheHit(),
        failure.shed());
  }

  static Demand of(
      Plan plan, Figure zonesLost, Figure amplification, Figure cacheHit, Figure shed) {
    Plan.Fleet fleet = plan.fleet();
    Figure zones = zonesLost.isZero() ? fleet.zones() : fleet.zones().minus(zonesLost);
    Figure instances = zones.times(fleet.instancesPerZone()).result();
    Figure demand = plan.traffic().peak();
    demand = amplification.exceeds(Figure.ONE) ? demand.times(amplification) : demand;
    demand = (shed.isZero() ? demand : demand.times(shed.rest())).result();
    Plan.Mix mix = plan.mix();
    return new Demand(
        instances,
        instances.times(fleet.safeRate()).as(Figure.Unit.RATE),
        demand,
        mix == null ? null : Accesses.of(mix, demand, cacheHit));
  }

  public Figure databaseTotal() {
    return accesses == null ? Figure.NO_RATE : accesses.total();
  }
}
