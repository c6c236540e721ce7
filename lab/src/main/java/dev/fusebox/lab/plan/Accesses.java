package dev.fusebox.lab.plan;

/** The database accesses that some demand causes, in the demand's own unit. */
record Accesses(Figure reads, Figure writes) {
  static Accesses of(Plan.Mix mix, Figure demand, Figure cacheHit) {
    Figure reads = demand.times(mix.reads()).times(cacheHit.rest()).times(mix.queriesPerMiss());
    Figure writes = demand.times(mix.reads().rest()).times(mix.accessesPerWrite());
    Figure calibration = mix.calibration();
    return calibration == null
        ? new Accesses(reads.result(), writes.result())
        : new Accesses(reads.times(calibration).result(), writes.times(calibration).result());
  }

  Figure total() {
    return reads.plus(writes).result();
  }
}
