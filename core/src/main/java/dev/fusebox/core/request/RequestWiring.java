package dev.fusebox.core.request;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The dependency calls of one request. Its route may change until it ends, so they are kept until
 * then, and later ones go straight to the route.
 */
final class RequestWiring {
  /** Work that goes on so long after the answer is a background job that the request started. */
  private static final long EXPIRY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final int MAX_FORKS = 10_000;
  private static final String[] NO_NAMES = {};
  private static final long[] NO_COUNTS = {};

  private String[] dependencies = NO_NAMES;
  private long[] counts = NO_COUNTS;
  private int size;
  private volatile @Nullable CallGraphNode route;
  private volatile @Nullable SampledCall sample;
  private volatile boolean ended;
  private long endedAt;

  /** The requests that it stands for. Only the thread that ends it changes this. */
  private int runs = 1;

  /** It is not synchronised, because a race only lets a few more through. */
  private int forksLeft = MAX_FORKS;

  @Nullable CallGraphNode route() {
    return route;
  }

  /** The sample in which the route is the outermost caller, if this request is in one. */
  @Nullable SampledCall sample() {
    return sample;
  }

  synchronized void route(CallGraphNode named) {
    if (ended || named == route) {
      return;
    }
    route = named;
    SampledCall next = SampledCall.ofRequest(named);
    // The server's thread entered the request before it was sampled, so the request counts itself.
    int change = (next == null ? 0 : 1) - (sample == null ? 0 : 1);
    sample = next;
    if (change != 0) {
      SampledCall.addInProgress(change);
    }
  }

  synchronized void count(String dependency) {
    if (ended) {
      addToRoute(dependency, 1);
      return;
    }
    int index = 0;
    while (index < size && !dependencies[index].equals(dependency)) {
      index++;
    }
    if (index == size) {
      if (size == counts.length) {
        dependencies = Arrays.copyOf(dependencies, size * 2 + 2);
        counts = Arrays.copyOf(counts, size * 2 + 2);
      }
      dependencies[size++] = dependency;
    }
    counts[index]++;
  }

  synchronized void end(CallGraphNode finalRoute) {
    if (!ended) {
      route = finalRoute;
      end();
    }
  }

  synchronized void end() {
    if (ended) {
      return;
    }
    endedAt = System.nanoTime();
    ended = true;
    if (sample != null) {
      SampledCall.addInProgress(-1);
    }
    CallGraphNode named = route;
    if (named != null) {
      named.requestWires().countRuns(runs);
    }
    for (int i = 0; i < size; i++) {
      addToRoute(dependencies[i], counts[i]);
    }
  }

  private void addToRoute(String dependency, long calls) {
    CallGraphNode named = route;
    if (named != null && named.requestWires().countCalls(dependency, calls)) {
      // The route has taken a new path, and the next samples show the methods along it.
      named.bodyWires().allowSamples(Wires.SAMPLE_BURST);
    }
  }

  void addRun() {
    runs++;
  }

  boolean takeFork() {
    return forksLeft > 0 && forksLeft-- > 0;
  }

  boolean hasEnded() {
    return ended;
  }

  long endedAt() {
    return endedAt;
  }

  boolean hasExpired() {
    return ended && System.nanoTime() - endedAt > EXPIRY_NANOS;
  }
}
