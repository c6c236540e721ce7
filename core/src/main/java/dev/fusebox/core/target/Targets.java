package dev.fusebox.core.target;

import dev.fusebox.control.Histograms;
import dev.fusebox.control.History;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.fault.DownFaults;
import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.metrics.HistoryClock;
import dev.fusebox.core.metrics.Meter;
import dev.fusebox.core.metrics.ReadBuffers;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.request.Wires;
import dev.fusebox.core.tester.Tester;
import dev.fusebox.core.time.Clock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every target of this JVM, in the order in which they appeared. Finding one takes no lock. */
public final class Targets {
  /** Further client targets share one row for each kind, such as {@code http:(other)}. */
  public static final int MAX_CLIENTS = 500;

  /** Further routes share the row {@code route:(other)}. */
  public static final int MAX_ROUTES = 1_000;

  /** Further names of other libraries' guards share one row for each library. */
  public static final int MAX_FOREIGN = 500;

  /** The row of the requests that match no route. */
  public static final String UNMATCHED_ROUTE = "route:(unmatched)";

  private static final String OVERFLOW = "(other)";

  private final Clock clock;
  private final Faults faults;
  private final HistoryClock historyClock;
  private final Map<String, Target> byName = new ConcurrentHashMap<>();
  private final Set<Target> inOrder = new LinkedHashSet<>();
  private volatile @Nullable List<Target> listed;
  private final Room clients = new Room(MAX_CLIENTS);
  private final Room routes = new Room(MAX_ROUTES);
  private final Room foreign = new Room(MAX_FOREIGN);
  private volatile @Nullable Consumer<String> dependencyListener;
  private final OverflowTarget unlistedRoutes = new OverflowTarget("route:(unlisted)");
  private @Nullable ReadBuffers tickBuffers;
  private @Nullable Listener listener;

  public Targets(Clock clock, Faults faults) {
    this.clock = clock;
    this.faults = faults;
    this.historyClock = new HistoryClock(clock.nanoTime());
    faults.register(unlistedRoutes);
  }

  /** Hears of each target before anything can call it, and again when its aliases change. */
  public interface Listener {
    void changed(Target target);
  }

  /** Sets the one listener, before there is any target. */
  public void listen(Listener only) {
    listener = only;
  }

  /** A target that is in no list, for the guards of one that has no row. */
  public static Target unlisted(String name) {
    return new Target(name, name, new Meter()) {
      @Override
      public boolean hasRow() {
        return false;
      }
    };
  }

  private void changed(Target target) {
    if (listener != null) {
      listener.changed(target);
    }
  }

  /** How many more rows there may be of some kinds. It changes under the lock of the targets. */
  private static final class Room {
    volatile int left;

    Room(int rows) {
      left = rows;
    }
  }

  /** The target of a method that has no aliases. */
  public Target method(String name, String signature) {
    return method(name, signature, List.of());
  }

  /**
   * The target of a method, which is added if it is new.
   *
   * @param name such as {@code A#find}, or the signature if it is overloaded
   * @param signature such as {@code A#find(long)}
   * @param aliases the other signatures by which a pattern may name it
   */
  public synchronized Target method(String name, String signature, List<String> aliases) {
    Target target = byName.get(name);
    if (target == null) {
      target = add(new Target(name, signature, aliases, new Meter()));
    }
    return target;
  }

  /** The target of a dependency, such as {@code redis:cache:6379}, which is added if it is new. */
  public Target client(String name) {
    return bounded(name, clients);
  }

  /** As {@link #client}, for a service behind a load balancer, such as {@code http:visits/pets}. */
  public synchronized Target balanced(String name) {
    int left = clients.left;
    if (left == 0 || byName.containsKey(name)) {
      return client(name);
    }
    clients.left = left - 1;
    return add(new BalancedTarget(name, this::changed));
  }

  /** The target of a route, such as {@code route:GET /owners/{id}}, which is added if it is new. */
  public Target route(String name) {
    return bounded(name, routes);
  }

  /**
   * The row of another library's guards, such as {@code resilience4j:points}, which is added if it
   * is new. Past {@link #MAX_FOREIGN} it is the shared row, which has another name.
   */
  public Target foreign(String name) {
    return bounded(name, foreign).row();
  }

  /** The row that all unmatched requests share. */
  public Target unmatchedRoute() {
    Target known = byName.get(UNMATCHED_ROUTE);
    return known != null ? known : addWithin(UNMATCHED_ROUTE, new Room(1));
  }

  /**
   * A short-lived target through which faults reach a route that has no row yet. It is null while
   * no fault is in force, and what it counts is not shown.
   */
  public @Nullable Target unlistedRoute(String name) {
    return unlistedRoutes.hasFaults() ? unlistedRoutes.member(name) : null;
  }

  private Target bounded(String name, Room room) {
    Target known = byName.get(name);
    if (known != null) {
      return known;
    }
    return room.left > 0 ? addWithin(name, room) : overflow(name).member(name);
  }

  private synchronized Target addWithin(String name, Room room) {
    Target known = byName.get(name);
    if (known != null) {
      return known;
    }
    int left = room.left;
    if (left == 0) {
      return overflow(name).member(name);
    }
    room.left = left - 1;
    return add(new Target(name, name, new Meter()));
  }

  private OverflowTarget overflow(String member) {
    String name = member.substring(0, member.indexOf(':') + 1) + OVERFLOW;
    if (byName.get(name) instanceof OverflowTarget known) {
      return known;
    }
    synchronized (this) {
      return byName.get(name) instanceof OverflowTarget known
          ? known
          : add(new OverflowTarget(name));
    }
  }

  private <T extends Target> T add(T target) {
    faults.register(target);
    changed(target);
    inOrder.add(target);
    listed = null;
    byName.put(target.name(), target);
    return target;
  }

  /** Forgets a method that is no longer woven. */
  public synchronized void remove(Target method) {
    if (byName.remove(method.name(), method)) {
      faults.unregister(method);
      inOrder.remove(method);
      listed = null;
    }
  }

  /**
   * Credits a call of a dependency to the request and the method that make it. Call it once for
   * each call, in the caller's context.
   */
  public void noteCall(Target dependency) {
    Target row = dependency.row();
    RequestContext.capture().countDependencyCall(row.name());
    Consumer<String> listener = dependencyListener;
    if (listener != null) {
      listener.accept(row.name());
    }
    if (!row.hasBeenCalled) {
      row.hasBeenCalled = true;
      // Some caller has taken a new path, and it may have been outside the sample.
      all().forEach(target -> target.allowSamples(Wires.SAMPLE_BURST));
    }
  }

  /** Sets who else is told the name of each dependency that is called, on the caller's thread. */
  public void onDependencyCall(Consumer<String> listener) {
    dependencyListener = listener;
  }

  public DownFaults downFaults() {
    return faults.downFaults();
  }

  public @Nullable Target find(String name) {
    return byName.get(name);
  }

  public List<Target> all() {
    List<Target> all = listed;
    if (all == null) {
      synchronized (this) {
        all = List.copyOf(inOrder);
        listed = all;
      }
    }
    return all;
  }

  public List<Target> matching(TargetPattern pattern) {
    return pattern.toString().equals("*")
        ? all()
        : all().stream()
            .filter(target -> pattern.matches(target.signature(), target.aliases()))
            .toList();
  }

  /** Ends a step of history. One thread calls it, every 100 ms at a fixed rate. */
  public void tick(long now) {
    if (!historyClock.advance(now)) {
      return;
    }
    if (tickBuffers == null) {
      tickBuffers = new ReadBuffers();
    }
    for (Target target : all()) {
      target.tick(historyClock, now, tickBuffers);
      target.allowSamples(1);
    }
  }

  /** The figures of every target. */
  public List<TargetStats> stats() {
    return stats(all());
  }

  /** The figures of the matching targets, at no cost for the others'. */
  public List<TargetStats> stats(TargetPattern pattern) {
    return stats(matching(pattern));
  }

  private List<TargetStats> stats(List<Target> wanted) {
    long now = clock.nanoTime();
    ReadBuffers buffers = new ReadBuffers();
    return wanted.stream().map(target -> target.stats(historyClock, now, buffers)).toList();
  }

  /** The matching targets, with only a tester's calls and with the guards that those meet. */
  public List<TargetStats> stats(Tester tester, TargetPattern pattern) {
    return stats(tester, matching(pattern).stream());
  }

  /** As {@link #stats(Tester, TargetPattern)}, for the targets that the tester has called. */
  public List<TargetStats> calledBy(Tester tester) {
    return stats(tester, all().stream().filter(target -> tester.hasUsed(target.meter())));
  }

  private List<TargetStats> stats(Tester tester, Stream<Target> wanted) {
    long now = clock.nanoTime();
    ReadBuffers buffers = new ReadBuffers();
    return wanted.map(target -> target.stats(tester, now, buffers)).toList();
  }

  public List<Histograms> histograms(Tester tester, TargetPattern pattern) {
    ReadBuffers buffers = new ReadBuffers();
    return matching(pattern).stream().map(target -> target.histograms(tester, buffers)).toList();
  }

  public List<Histograms> histograms(TargetPattern pattern) {
    ReadBuffers buffers = new ReadBuffers();
    return matching(pattern).stream()
        .map(target -> target.histograms(historyClock, buffers))
        .toList();
  }

  /** The completed steps of one target that began after a time, in milliseconds since the epoch. */
  public History history(String name, long after) {
    Target target = byName.get(name);
    if (target == null) {
      throw new NotFoundException("there is no target named " + name);
    }
    return target.history(after);
  }
}
