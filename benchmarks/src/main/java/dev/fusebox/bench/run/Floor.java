package dev.fusebox.bench.run;

import org.openjdk.jmh.annotations.Benchmark;

/** The least that timing a call can cost. */
public class Floor {
  @Benchmark
  @Contender("Two clock reads")
  public long twoClockReads() {
    long start = System.nanoTime();
    return System.nanoTime() - start;
  }
}
