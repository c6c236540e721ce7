package dev.fusebox.control.fleet;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Lease;
import dev.fusebox.control.remote.Ping;
import dev.fusebox.control.remote.RemoteInstance;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Tells whether one member is frozen or only slow, by pinging it while somebody waits for it. A
 * ping's time limit is its socket's, so a pause of this JVM is never blamed on the member.
 */
final class Liveness {
  private static final Duration PING_TIMEOUT = Duration.ofMillis(600);
  private static final long PING_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  /** A server that has just started is slow to answer even a ping, while it loads its classes. */
  private static final Duration START = Duration.ofSeconds(10);

  private long signsOfLife;
  private long nextPingAt = System.nanoTime();
  private boolean pinging;
  private boolean silent;
  private Lease starting = Lease.of(Instance.ENDING_LEASE, System.nanoTime());

  /** Notes an answer of any kind. */
  synchronized void heard() {
    signsOfLife++;
    silent = false;
    nextPingAt = System.nanoTime() + PING_GAP_NANOS;
  }

  synchronized boolean wasEverHeard() {
    return signsOfLife > 0;
  }

  /** Whether the latest ping went unanswered, and nothing has been heard since. */
  synchronized boolean isSilent() {
    return silent && starting.isOver(System.nanoTime());
  }

  /** Sends a ping, unless one is on its way or the last was a moment ago. */
  synchronized void ping(Instance member, Executor threads) {
    if (member instanceof RemoteInstance remote
        && !pinging
        && System.nanoTime() - nextPingAt >= 0) {
      long signsBefore = signsOfLife;
      threads.execute(() -> pinged(remote.ping(PING_TIMEOUT), signsBefore));
      pinging = true;
    }
  }

  private synchronized void pinged(Ping result, long signsBefore) {
    pinging = false;
    if (result == Ping.STARTING) {
      starting = Lease.of(START, System.nanoTime());
    }
    if (result == Ping.SILENT) {
      silent = signsOfLife == signsBefore;
      nextPingAt = System.nanoTime() + PING_GAP_NANOS;
    } else {
      heard();
    }
  }
}
