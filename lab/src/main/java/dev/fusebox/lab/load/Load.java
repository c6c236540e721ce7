package dev.fusebox.lab.load;

import java.time.Duration;
import java.util.List;

/** A source of requests at a constant rate. One thread controls it. */
public interface Load extends AutoCloseable {

  /** The highest rate that may be asked for, in requests a second. */
  int MAX_RATE = 100_000;

  /** Hears of each request and its answer, on the generator's threads. */
  interface Listener {
    /** The load holds once it has sent this many requests. */
    default long mostRequests() {
      return Long.MAX_VALUE;
    }

    /** A request has left, this long after it was due. */
    default void sent(LoadRequest request, long lagNanos) {}

    /** Called once for each request that was sent. */
    void answered(LoadResult answer);
  }

  /**
   * Sends this mix of requests until told otherwise. Requests that are on their way still report to
   * the listener that they were sent under. The first is due one interval after the last one sent,
   * or now if that has passed, so a change of phase adds no burst.
   *
   * @param timeout how long a request may take before it is given up
   */
  void offer(List<LoadRequest> requests, double perSecond, Duration timeout, Listener listener);

  /** Stops sending. Once it returns, no listener hears of another request leaving. */
  void hold();

  /** Stops sending, abandons the requests that are on their way, and ends the threads. */
  @Override
  void close();
}
