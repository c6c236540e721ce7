package dev.fusebox.core.tester;

import dev.fusebox.control.Lease;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.core.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Every tester of this JVM. One begins with a held fault or switch, or with a lease, and a request
 * never makes one, so no client can add to this state. After its last fault a tester stays until
 * its guards have recovered, so that it sees them do so.
 */
public final class Testers {
  public static final int MAX_TESTERS = 100;

  /** An open breaker recovers only through calls, and the tester may have gone home. */
  private static final long MAX_RECOVERY_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final String HOST = "host";

  private final Clock clock;
  private final Map<TesterHeader, Tester> byHeader = new LinkedHashMap<>();

  public Testers(Clock clock) {
    this.clock = clock;
  }

  /** A fault or a switch that is held to this header is about to start. */
  public synchronized void holdStarts(TesterHeader header) {
    admit(header).holds++;
    publish();
  }

  /** A fault or a switch that was held to this header has ended. */
  public synchronized void holdEnded(TesterHeader header) {
    Tester tester = byHeader.get(header);
    if (tester != null) {
      tester.holds--;
      tester.lastHoldEndedAt = clock.nanoTime();
    }
  }

  /** Starts, renews or ends a lease that keeps a tester whether or not it has a fault. */
  public synchronized void keep(TesterLease wanted) {
    long now = clock.nanoTime();
    admit(wanted.header()).lease = Lease.of(wanted.lease(), now);
    endLeases(now);
    publish();
  }

  /** Keeps a tester as its order says, and records its calls in a new trace. */
  public synchronized Tester startTrace(Trace trace) {
    Tester tester = admit(trace.order().header());
    tester.trace = trace;
    keep(trace.order().testerLease());
    return tester;
  }

  /** The tester's latest trace, or else a {@link NotFoundException}. */
  public Trace trace(TesterHeader header) {
    Trace trace = get(header).trace;
    if (trace == null) {
      throw new NotFoundException("that tester has no trace");
    }
    return trace;
  }

  private Tester admit(TesterHeader header) {
    Tester tester = byHeader.get(header);
    if (tester == null) {
      if (byHeader.size() >= MAX_TESTERS) {
        drop(
            byHeader.values().stream()
                .filter(Tester::isRecovering)
                .findFirst()
                .orElseThrow(Testers::tooMany));
      }
      tester = new Tester(header);
      byHeader.put(header, tester);
    }
    return tester;
  }

  private static IllegalArgumentException tooMany() {
    return new IllegalArgumentException(
        "faults are held to " + MAX_TESTERS + " different headers already; end some first");
  }

  /** Lets go of the testers that are over, and has the others' guards forget what has expired. */
  public synchronized void sweep(long now) {
    if (byHeader.isEmpty()) {
      return;
    }
    endLeases(now);
    for (Tester tester : all()) {
      if (tester.isRecovering()
          && (tester.hasRecovered(now) || now - tester.lastHoldEndedAt > MAX_RECOVERY_NANOS)) {
        drop(tester);
      } else {
        tester.states().forEach(state -> state.sweep(now));
      }
    }
    publish();
  }

  private void endLeases(long now) {
    for (Tester tester : all()) {
      if (tester.lease != null && tester.lease.isOver(now)) {
        tester.lease = null;
        if (tester.holds == 0) {
          drop(tester);
        }
      }
    }
  }

  /** Returns every tester's guards to their starting state. */
  public void reset(long now) {
    all().forEach(tester -> tester.states().forEach(state -> state.reset(now)));
  }

  /** Lets go of every tester, because the agent is leaving. */
  public synchronized void close() {
    all().forEach(this::drop);
    publish();
  }

  private void drop(Tester tester) {
    byHeader.remove(tester.header());
    tester.close();
  }

  /** The oldest first. */
  public synchronized List<Tester> all() {
    return new ArrayList<>(byHeader.values());
  }

  /** Whether a tester's faults and lease are over, and it stays only until its guards are well. */
  public synchronized boolean isRecovering(Tester tester) {
    return tester.isRecovering();
  }

  /** The tester with this header, or else a {@link NotFoundException}. */
  public synchronized Tester get(TesterHeader header) {
    Tester tester = byHeader.get(header);
    if (tester == null) {
      throw new NotFoundException("no tester has that value of the header " + header.name());
    }
    return tester;
  }

  private void publish() {
    List<Tester> testers = all();
    // A drill must count all of its requests, whatever other header they carry.
    testers.sort(Comparator.comparing(tester -> tester.lease == null));
    Set<String> names = new LinkedHashSet<>();
    testers.forEach(tester -> names.add(tester.header().name()));
    if (testers.stream().anyMatch(tester -> tester.trace != null)) {
      names.add(HOST);
    }
    HeldHeaders.set(names, headers -> mark(testers, headers));
  }

  private static @Nullable MarkedRequest mark(List<Tester> testers, Map<String, String> headers) {
    String host = headers.get(HOST);
    for (Tester tester : testers) {
      Trace trace = tester.trace;
      if (host != null && trace != null) {
        trace.sawHost(host);
      }
    }
    for (Tester tester : testers) {
      if (tester.header().hasValue(headers.get(tester.header().name()))) {
        return new MarkedRequest(tester);
      }
    }
    return null;
  }
}
