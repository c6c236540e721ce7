package dev.fusebox.core.call;

/** Hears how long the calls take that need no {@link Call}. It must not allocate. */
public interface LatencyListener {
  /** A call that was admitted at once has returned, and has released its slot. */
  void answered(long start, long now);
}
