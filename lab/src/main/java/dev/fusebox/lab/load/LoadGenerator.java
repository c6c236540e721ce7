package dev.fusebox.lab.load;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.lab.load.http.Client;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Open-loop load over HTTP/1.1.
 *
 * <p>Request {@code i} is due at {@code start + i / rate}. One thread sends each when it is due and
 * never waits for an answer; a connection is opened whenever none is free. Latency runs from the
 * due time, so a server's stall shows in every request that it held up. How late the generator
 * itself was is reported apart, as lag.
 */
public final class LoadGenerator implements Load {
  private final Client client = new Client();
  private final Thread pacer;
  private final Map<LoadRequest, Sender> senders = new HashMap<>();

  /** Fair, so that a pacer that has fallen behind cannot keep {@link #hold} waiting. */
  private final ReentrantLock lock = new ReentrantLock(true);

  private @Nullable Schedule schedule;
  private @Nullable Long lastDue;
  private volatile boolean closed;

  /** Starts the client. */
  public LoadGenerator() {
    WarmUpServer.warmUp(client);
    this.pacer = new DaemonThreads("load-pacer").newThread(this::pace);
    pacer.start();
  }

  @Override
  public void offer(
      List<LoadRequest> requests, double perSecond, Duration timeout, Listener listener) {
    if (!(perSecond > 0 && perSecond <= MAX_RATE)) {
      throw new IllegalArgumentException("the rate must be above 0 and at most " + MAX_RATE + "/s");
    }
    lock.lock();
    try {
      List<Sender> chosen =
          requests.stream()
              .map(r -> senders.computeIfAbsent(r, key -> new Sender(client, key)))
              .toList();
      double interval = 1e9 / perSecond;
      long now = System.nanoTime();
      long wait = lastDue == null ? 0 : Math.max(0, (long) interval - (now - lastDue));
      schedule = new Schedule(chosen, new Mix(requests), now + wait, interval, timeout, listener);
    } finally {
      lock.unlock();
    }
    LockSupport.unpark(pacer);
  }

  @Override
  public void hold() {
    lock.lock();
    try {
      schedule = null;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    hold();
    closed = true;
    LockSupport.unpark(pacer);
    client.close();
  }

  private void pace() {
    while (!closed) {
      long wait = sendIfDue();
      // Waiting for the lock may have used up the wake-up that came with closing.
      if (wait > 0 && !closed) {
        LockSupport.parkNanos(wait);
      }
    }
  }

  /** Sends at most one request, and says how long to wait for the next. */
  private long sendIfDue() {
    lock.lock();
    try {
      Schedule current = schedule;
      if (current == null || current.next >= current.listener.mostRequests()) {
        return Long.MAX_VALUE;
      }
      long due = current.start + (long) (current.next * current.interval);
      long now = System.nanoTime();
      if (due - now > 0) {
        return due - now;
      }
      lastDue = due;
      // A punctual pacer is not enough: answers that queue here would be blamed on the server.
      long lag = Math.max(now - due, client.lag(now));
      Sender sender = current.senders.get(current.mix.next());
      sender.send(current.next++, due, lag, current.timeout, current.listener);
      return 0;
    } finally {
      lock.unlock();
    }
  }

  private static final class Schedule {
    final List<Sender> senders;
    final Mix mix;
    final long start;
    final double interval;
    final Duration timeout;
    final Listener listener;
    long next;

    Schedule(
        List<Sender> senders,
        Mix mix,
        long start,
        double interval,
        Duration timeout,
        Listener listener) {
      this.senders = senders;
      this.mix = mix;
      this.start = start;
      this.interval = interval;
      this.timeout = timeout;
      this.listener = listener;
    }
  }
}
