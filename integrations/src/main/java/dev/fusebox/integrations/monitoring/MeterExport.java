package dev.fusebox.integrations.monitoring;

import dev.fusebox.control.Instance;
import dev.fusebox.control.metrics.AgentMetrics;
import dev.fusebox.core.time.Timer;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the application's registries supplied with a meter for each series, until the agent
 * detaches. A meter holds no figure: it asks here when it is read, so calls pay nothing for it.
 * Nothing runs until there is a destination.
 *
 * <p>The application's code, such as a meter filter, runs under {@link #publishing} and never under
 * this object's own lock, which readers take.
 */
public final class MeterExport implements AutoCloseable {
  private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

  /** A reading serves for this many times as long as it took, so that one scrape needs few. */
  private static final int REUSE = 10;

  /** The search for new series rests this many times as long as it took, for 1 to 5 seconds. */
  private static final int REST = 200;

  /** The registries of one copy of a library. */
  public interface Destination {
    /** Makes these the series that the registries have. An empty set removes all. */
    void publish(Set<Series> series);
  }

  private final Instance agent;
  private final Timer timer;
  private final Consumer<String> problems;
  private final List<WeakReference<Destination>> destinations = new CopyOnWriteArrayList<>();
  private final AtomicBoolean started = new AtomicBoolean();
  private final ReentrantLock publishing = new ReentrantLock();
  private volatile boolean closed;

  /** The counters and gauges at the last search. A new timer always comes with a new counter. */
  private Set<Series> found = Set.of();

  private volatile Set<Series> all = Set.of();
  private final Map<Series, Reading.Value> values = new HashMap<>();
  private long validUntil;

  public MeterExport(Instance agent, Timer timer, Consumer<String> problems) {
    this.agent = agent;
    this.timer = timer;
    this.problems = problems;
    this.validUntil = timer.nanoTime();
  }

  /** Adds a destination. It is held weakly, since it refers to the application's classes. */
  public void add(Destination destination) {
    destinations.add(new WeakReference<>(destination));
    if (started.compareAndSet(false, true)) {
      var unused = timer.after(SECOND, this::searchAndRepeat);
    }
  }

  /** The present value of a counter or gauge, or a timer's total nanoseconds. */
  public double amount(Series series) {
    Reading.Value value = value(series);
    return value == null ? 0 : value.amount();
  }

  /** How many times a timer has measured. */
  public long count(Series series) {
    Reading.Value value = value(series);
    return value == null ? 0 : value.count();
  }

  private synchronized Reading.@Nullable Value value(Series series) {
    if (!closed && timer.nanoTime() - validUntil >= 0) {
      read();
    }
    return values.get(series);
  }

  private synchronized Set<Series> read() {
    long start = timer.nanoTime();
    Map<Series, Reading.Value> fresh = new Reading(AgentMetrics.of(agent)).values;
    // A series that has gone keeps its value until its meter is removed, so no counter falls.
    values.keySet().retainAll(all);
    values.putAll(fresh);
    long end = timer.nanoTime();
    validUntil = end + Math.min(SECOND, REUSE * (end - start));
    return fresh.keySet();
  }

  private void searchAndRepeat() {
    long start = timer.nanoTime();
    publishing.lock();
    try {
      if (!closed) {
        search();
        publish(all);
      }
    } finally {
      publishing.unlock();
      if (!closed) {
        long rest = Math.max(SECOND, Math.min(5 * SECOND, REST * (timer.nanoTime() - start)));
        var unused = timer.after(rest, this::searchAndRepeat);
      }
    }
  }

  private void search() {
    Set<Series> now = new Reading(AgentMetrics.withoutHistograms(agent)).values.keySet();
    if (!now.equals(found)) {
      all = read();
      found = now;
    }
  }

  private void publish(Set<Series> series) {
    destinations.removeIf(reference -> reference.refersTo(null));
    for (WeakReference<Destination> reference : destinations) {
      Destination destination = reference.get();
      try {
        if (destination != null) {
          destination.publish(series);
        }
      } catch (RuntimeException | LinkageError e) {
        problems.accept("The application's meter registry failed: " + e.getClass().getName());
      }
    }
  }

  /** Removes every meter. */
  @Override
  public void close() {
    closed = true;
    publishing.lock();
    try {
      publish(Set.of());
    } finally {
      publishing.unlock();
    }
  }
}
