package dev.fusebox.lab.audit;

import dev.fusebox.control.DaemonThreads;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Instance;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.lab.audit.input.AcceptedFindings;
import dev.fusebox.lab.audit.input.AuditRequest;
import dev.fusebox.lab.audit.result.AuditResult;
import dev.fusebox.lab.audit.result.Finding;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.report.PlainText;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One audit, from its requests to its result.
 *
 * <p>Each request is first sent with no fault. Then come the experiments that end by themselves,
 * which take turns. The hangs come last and run side by side, because they are slow, and because
 * the threads and connections that they hold would disturb the others.
 */
public final class Audit {
  public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(10);

  private static final Duration RECOVERY = Duration.ofSeconds(90);
  private static final int THREADS = 32;
  private static final int STOP_SECONDS = 3;

  private final List<AuditRequest> requests;
  private final Duration patience;
  private final AcceptedFindings accepted;
  private final Consumer<String> progress;
  private final List<Ledger> ledgers;
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> stopped = new CompletableFuture<>();
  private final Instant startedAt = Instant.now();
  private Duration recovery = RECOVERY;

  /**
   * Prepares an audit, and sends nothing yet.
   *
   * @param patience how long a hung call may hold a request
   * @param progress takes a line now and then, on any thread
   */
  public Audit(
      List<AuditRequest> requests,
      Duration patience,
      AcceptedFindings accepted,
      Consumer<String> progress) {
    if (requests.isEmpty() || requests.size() > AuditRequest.MAX_REQUESTS) {
      throw new IllegalArgumentException(
          "an audit takes from 1 to 1,000 requests, not " + requests.size());
    }
    if (patience.toMillis() < 100 || patience.toMinutes() > 10) {
      throw new IllegalArgumentException("the patience must be from 100ms to 10m");
    }
    this.requests = AuditRequest.withDistinctNames(requests);
    this.patience = patience;
    this.accepted = accepted;
    this.progress = line -> progress.accept(PlainText.line(line));
    this.ledgers =
        this.requests.stream().map(request -> new Ledger(request, this.progress)).toList();
  }

  /** Sets how long a request has to get back to its baseline, in place of 90 seconds. */
  public Audit recoveryWithin(Duration limit) {
    recovery = limit;
    return this;
  }

  /** Adds a sentence to the progress and to the report. */
  public void note(String sentence) {
    notes.add(sentence);
    progress.accept(sentence);
  }

  /** Ends the audit early, from any thread. {@link #run} lifts its faults and returns. */
  public void cancel() {
    stopped.complete("The audit was stopped.");
  }

  /** What has been found up to now. Any thread may ask. */
  public AuditResult soFar() {
    return result(AuditResult.Verdict.RUNNING, "The audit is running.");
  }

  /** Runs the audit to its end. Whatever goes wrong is in the result. */
  public AuditResult run(Instance agents) throws InterruptedException {
    announce();
    ExecutorService threads = Executors.newFixedThreadPool(THREADS, new DaemonThreads("audit"));
    try (AuditedService service = new AuditedService(agents, patience, recovery, this::fail)) {
      try {
        runStages(service, threads);
      } finally {
        threads.shutdownNow();
        threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
      }
    } catch (RuntimeException e) {
      fail(e);
    }
    return conclude();
  }

  private void announce() {
    progress.accept(
        "Auditing "
            + Amounts.count(requests.size(), "request")
            + ". Faults hit only the audit's own.");
    requests.stream()
        .filter(AuditRequest::writes)
        .forEach(
            request ->
                progress.accept(
                    "%s writes. It is sent about 15 times for each call that it makes, and at most %s times."
                        .formatted(request.name(), Ledger.MAX_WRITES)));
  }

  private void runStages(AuditedService service, ExecutorService threads) {
    List<RequestAudit> audits =
        ledgers.stream().map(ledger -> new RequestAudit(service, ledger)).toList();
    runAll(threads, each(audits, RequestAudit::findBaseline), "Requests sent with no fault");
    runAll(
        threads, each(audits, RequestAudit::findAwaitedCalls), "Requests with their calls delayed");
    runAll(threads, each(audits, RequestAudit::breakCalls), "Requests with their calls failed");
    List<Runnable> hangs = audits.stream().flatMap(audit -> audit.hangs().stream()).toList();
    service.holds.allowFor(hangs.size());
    runAll(threads, hangs, "Dependencies hung");
    if (!hangs.isEmpty()) {
      notes.add(
          "Faults hit only the audit's requests. Those shared the server's threads, connection"
              + " pools, locks and caches with other traffic; at most "
              + service.holds.most()
              + " calls were held at once.");
    }
    notes.addAll(service.breakers.notes());
  }

  private static List<Runnable> each(List<RequestAudit> audits, Consumer<RequestAudit> stage) {
    return audits.stream()
        .<Runnable>map(audit -> () -> audit.unlessGivenUp(() -> stage.accept(audit)))
        .toList();
  }

  /** Runs tasks side by side, and returns when all have ended or the audit has been stopped. */
  private void runAll(ExecutorService threads, List<Runnable> tasks, String stage) {
    if (stopped.isDone()) {
      return;
    }
    AtomicInteger done = new AtomicInteger();
    int step = Math.max(5, tasks.size() / 10);
    Runnable count =
        () -> {
          int now = done.incrementAndGet();
          if ((tasks.size() - now) % step == 0) {
            progress.accept(stage + ": " + now + " of " + tasks.size());
          }
        };
    CompletableFuture<?>[] running =
        tasks.stream()
            .map(
                task ->
                    CompletableFuture.runAsync(task, threads)
                        .thenRun(count)
                        .exceptionally(this::failed))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.anyOf(CompletableFuture.allOf(running), stopped).join();
  }

  private @Nullable Void failed(Throwable wrapped) {
    fail(Objects.requireNonNullElse(wrapped.getCause(), wrapped));
    return null;
  }

  private void fail(Throwable cause) {
    boolean explained =
        cause instanceof CouldNotRun
            || cause instanceof UnreachableException
            || cause instanceof ForbiddenException
            || cause instanceof PartialChangeException;
    stopped.complete(explained ? String.valueOf(cause.getMessage()) : "The audit failed: " + cause);
  }

  private AuditResult conclude() {
    AuditResult all = soFar();
    List<AuditResult.Request> skipped =
        all.requests().stream().filter(request -> request.problem() != null).toList();
    if (stopped.isDone()) {
      return result(AuditResult.Verdict.COULD_NOT_RUN, stopped.join());
    }
    if (!skipped.isEmpty() && all.findings().isEmpty()) {
      // "No findings" would pass a build whose token has expired for all requests but one.
      return result(
          AuditResult.Verdict.COULD_NOT_RUN,
          (skipped.size() == requests.size()
                  ? "No request could be audited. "
                  : skipped.size() + " of " + requests.size() + " requests could not be audited. ")
              + skipped.get(0).name()
              + ": "
              + skipped.get(0).problem());
    }
    int unjudged = all.requests().stream().mapToInt(request -> request.notJudged().size()).sum();
    String conclusion =
        Amounts.count(all.findings().size(), "finding")
            + " in "
            + Amounts.count(requests.size() - skipped.size(), "request")
            + (all.accepted().isEmpty() ? "." : ", and " + all.accepted().size() + " accepted.")
            + (skipped.isEmpty()
                ? ""
                : " " + Amounts.count(skipped.size(), "request") + " could not be audited.")
            + (unjudged == 0
                ? ""
                : " " + Amounts.count(unjudged, "thing") + " could not be judged.");
    return result(
        all.findings().isEmpty() ? AuditResult.Verdict.NO_FINDINGS : AuditResult.Verdict.FINDINGS,
        conclusion);
  }

  private AuditResult result(AuditResult.Verdict verdict, String conclusion) {
    List<Finding> found =
        ledgers.stream()
            .flatMap(ledger -> ledger.findings().stream())
            .sorted(Comparator.comparing(Finding::id))
            .toList();
    return new AuditResult(
        AuditResult.VERSION,
        verdict,
        conclusion,
        startedAt.truncatedTo(ChronoUnit.SECONDS).toString(),
        Duration.between(startedAt, Instant.now()).toMillis() / 1e3,
        patience,
        found.stream().filter(finding -> !accepted.contains(finding)).toList(),
        found.stream().filter(accepted::contains).toList(),
        ledgers.stream().map(Ledger::row).toList(),
        List.copyOf(notes));
  }
}
