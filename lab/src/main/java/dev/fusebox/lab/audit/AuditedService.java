package dev.fusebox.lab.audit;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.TargetStats;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.load.SingleRequests;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * What all of an audit's threads share: the agents, the HTTP client, and the limits on working side
 * by side. It keeps the testers' short leases alive, so that a killed audit leaves nothing behind.
 */
final class AuditedService implements AutoCloseable {
  private static final long RENEWAL_SECONDS = 2;

  final Instance agents;
  final Duration patience;
  final Duration recovery;
  final Turns turns = new Turns();
  final Holds holds = new Holds();
  final SharedBreakers breakers;
  final SingleRequests client;

  /** Each dependency's p99 in milliseconds, before the audit's faults were part of it. */
  final Map<String, Double> slowest = new HashMap<>();

  /** The addresses at which requests have been seen to reach an agent. */
  final Set<String> memberAddresses = ConcurrentHashMap.newKeySet();

  final Set<Session> sessions = ConcurrentHashMap.newKeySet();

  private final Status atStart;
  private final ScheduledExecutorService renewals;

  /** Checks the agents. {@code failed} is told if one of them is lost later. */
  AuditedService(
      Instance agents, Duration patience, Duration recovery, Consumer<Throwable> failed) {
    this.agents = agents;
    this.patience = patience;
    this.recovery = recovery;
    this.breakers = new SharedBreakers(agents);
    this.atStart = agents.status();
    requireUndisturbed();
    if (!atStart.faultsAllowed()) {
      throw new CouldNotRun("The audit needs faults. Start each agent with faults=on.");
    }
    for (TargetStats target : agents.targets()) {
      slowest.put(target.name(), Objects.requireNonNullElse(target.latency().p99(), 0.0));
    }
    this.client = new SingleRequests();
    this.renewals = Executors.newSingleThreadScheduledExecutor(new DaemonThreads("audit-leases"));
    var unused =
        renewals.scheduleWithFixedDelay(
            () -> renew(failed), RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
  }

  private void renew(Consumer<Throwable> failed) {
    try {
      requireUndisturbed();
      sessions.forEach(Session::renew);
    } catch (RuntimeException e) {
      if (!renewals.isShutdown()) {
        failed.accept(e);
      }
    }
  }

  /** Ends the audit if stop-all was used, or an agent is gone or has started again. */
  void requireUndisturbed() {
    Status now = agents.status();
    for (Status.Member member : now.members()) {
      if (member.error() != null) {
        throw new CouldNotRun("The agent " + member.id() + " does not answer: " + member.error());
      }
    }
    if (now.startedAt() != atStart.startedAt() || restarts(now) != restarts(atStart)) {
      throw new CouldNotRun("An agent started again during the audit.");
    }
    if (now.stopAlls() != atStart.stopAlls()) {
      throw new CouldNotRun("Stop-all ended the audit.");
    }
  }

  private static long restarts(Status status) {
    return status.members().stream().mapToLong(Status.Member::restarts).sum();
  }

  @Override
  public void close() {
    renewals.shutdown();
    sessions.forEach(Session::close);
    client.close();
  }
}
