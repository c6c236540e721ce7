package dev.fusebox.lab.plan.model;

/** The database accesses that some demand causes, in the demand's own unit. */
public record Accesses(Figure reads, Figure writes) {
  public static Accesses of(Plan.Mix mix, Figure demand, Figure cacheHit) {
    Figure reads = demand.times(mix.reads()).times(cacheHit.rest()).times(mix.queriesPerMiss());
    Figure writes = demand.times(mix.reads().rest()).times(mix.accessesPerWrite());
    Figure calibration = mix.calibration();
    return calibration == null
        ? new Accesses(reads.result(), writes.result())
        : new Accesses(reads.times(calibration).result(), writes.times(calibration).result());
  }

  public Figure total() {
    return reads.plus(writes).result();
  }
}
