package dev.fusebox.agent.metrics;

/** Working space that one thread reuses while it reads many meters. */
public final class Scratch {
  final long[] figures = new long[Figure.COUNT];
  final long[] page = new long[Counts.PAGE_SIZE];
  final Pairs first = new Pairs();
  final Pairs second = new Pairs();
}
