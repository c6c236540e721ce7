package dev.fusebox.lab.audit;

import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TesterLease;
import dev.fusebox.control.TraceOrder;
import dev.fusebox.control.TraceReport;
import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.audit.judge.Run;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.load.LoadRequest;
import dev.fusebox.lab.load.LoadResult;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One tester, for one experiment and the clean runs around it. A new tester has new guards, so no
 * experiment meets a breaker that an earlier one opened.
 */
final class Session implements AutoCloseable {
  private static final String HEADER = "Fusebox-Audit";
  private static final Duration LEASE = Duration.ofSeconds(8);
  private static final long POLL_MILLIS = 200;
  private static final long SETTLE_POLL_MILLIS = 10;

  /** A client whose timeout is just the patience has given up by then. */
  private static final long MARGIN_MILLIS = 400;

  /** The least wait for an answer, which may be queued behind requests that the audit holds. */
  private static final Duration LONGEST_QUEUE = Duration.ofSeconds(30);

  final TesterHeader header = new TesterHeader(HEADER, UUID.randomUUID().toString());
  private final AuditedService service;
  private final Ledger ledger;
  private boolean closed;

  Session(AuditedService service, Ledger ledger) {
    this.service = service;
    this.ledger = ledger;
    service.sessions.add(this);
  }

  /** Sends the request with no fault. */
  Run clean() {
    return send(null, Duration.ZERO, 0);
  }

  /** As {@link #clean}, and waits a moment for the calls that begin after the answer. */
  Run cleanAndSettled() {
    return send(null, Duration.ZERO, 50);
  }

  /**
   * Sends the request with a fault, which is over when this returns.
   *
   * @param limit how long after the fault's first hit to wait for the answer
   * @param lingerMillis how long to go on watching after the answer
   */
  Run broken(TraceOrder.Breakage breakage, Duration limit, long lingerMillis) {
    service.requireUndisturbed();
    Run run = send(breakage, limit, lingerMillis);
    // A stop-all lifts the fault, and the run would then look as if the service had coped.
    service.requireUndisturbed();
    return run;
  }

  private Run send(TraceOrder.@Nullable Breakage breakage, Duration limit, long lingerMillis) {
    long number = ledger.countSending();
    startTrace(breakage);
    Duration queue = LONGEST_QUEUE.plus(service.patience);
    long start = System.nanoTime();
    CompletableFuture<LoadResult> pending =
        service.client.send(marked(), number, queue.plus(limit).plus(queue));
    LoadResult answer = awaitAnswer(pending, breakage != null, queue, limit);
    double millis = (answer == null ? System.nanoTime() - start : answer.latencyNanos()) / 1e6;
    TraceReport atAnswer = trace();
    TraceReport settled = answer == null ? atAnswer : settle(atAnswer, lingerMillis);
    if (breakage != null) {
      startTrace(null);
      if (answer == null) {
        await(pending, service.patience.toMillis());
      }
    }
    service.memberAddresses.addAll(settled.hosts());
    return new Run(answer, millis, atAnswer, settled);
  }

  private @Nullable LoadResult awaitAnswer(
      CompletableFuture<LoadResult> pending, boolean faulted, Duration queue, Duration limit) {
    long end = System.nanoTime() + queue.toNanos();
    boolean awaitingHit = faulted;
    for (long left = queue.toMillis(); left > 0; left = (end - System.nanoTime()) / 1_000_000) {
      LoadResult answer = await(pending, awaitingHit ? Math.min(left, POLL_MILLIS) : left);
      if (answer != null) {
        return answer;
      }
      Optional<TracedCall> hit =
          awaitingHit
              ? trace().calls().stream().filter(TracedCall::hit).findFirst()
              : Optional.empty();
      if (hit.isPresent()) {
        awaitingHit = false;
        end =
            System.nanoTime()
                + limit.plusMillis(MARGIN_MILLIS - (long) hit.get().millis()).toNanos();
      }
    }
    return pending.getNow(null);
  }

  /** A call's end may be recorded just after the answer that it led to. */
  private TraceReport settle(TraceReport atAnswer, long lingerMillis) {
    TraceReport report = atAnswer;
    if (lingerMillis > 0) {
      pause(lingerMillis);
      report = trace();
    }
    for (int i = 0; i < 5 && report.calls().stream().anyMatch(TracedCall::inProgress); i++) {
      pause(SETTLE_POLL_MILLIS);
      report = trace();
    }
    return report;
  }

  private LoadRequest marked() {
    LoadRequest request = ledger.request.request();
    Map<String, String> headers = new LinkedHashMap<>(request.headers());
    headers.put(HEADER, header.value());
    return new LoadRequest(
        request.name(), request.method(), request.urls(), headers, request.body(), 1);
  }

  private synchronized void startTrace(TraceOrder.@Nullable Breakage breakage) {
    if (closed) {
      throw stopped();
    }
    service.agents.startTrace(
        new TraceOrder(header, LEASE, breakage, List.copyOf(service.memberAddresses)));
  }

  private TraceReport trace() {
    try {
      return service.agents.trace(header);
    } catch (NotFoundException e) {
      throw new CouldNotRun("The audit stood still for so long that its lease on an agent lapsed.");
    }
  }

  synchronized void renew() {
    if (!closed) {
      service.agents.keepTester(new TesterLease(header, LEASE));
    }
  }

  /** An interrupted thread cannot reach the agents, and leaves this to the end of the audit. */
  @Override
  public synchronized void close() {
    if (!closed && !Thread.currentThread().isInterrupted()) {
      try {
        service.agents.keepTester(new TesterLease(header, Instance.ENDING_LEASE));
        closed = true;
        service.sessions.remove(this);
      } catch (RuntimeException unreachable) {
        // The lease ends by itself.
      }
    }
  }

  static void pause(long millis) {
    await(new CompletableFuture<>(), millis);
  }

  /** The future's result, or null if it has none in time. An interrupt stops the audit's thread. */
  static <T> @Nullable T await(Future<T> future, long millis) {
    try {
      return future.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      return null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw stopped();
    }
  }

  static CouldNotRun stopped() {
    return new CouldNotRun("The audit was stopped.");
  }
}
