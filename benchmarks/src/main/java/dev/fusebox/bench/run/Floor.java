package dev.fusebox.bench.run;

import org.openjdk.jmh.annotations.Benchmark;

/** The least that timing a call can cost. */
public class Floor {
  /** The name of a comparison's own floor: its work between two clock reads. */
  public static final String UNGUARDED = "No guards, two clock reads";

  @Benchmark
  @Contender("Two clock reads")
  public long twoClockReads() {
    long start = System.nanoTime();
    return System.nanoTime() - start;
  }
}
