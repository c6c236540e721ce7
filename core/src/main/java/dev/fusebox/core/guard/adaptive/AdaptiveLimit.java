package dev.fusebox.core.guard.adaptive;

import dev.fusebox.control.LimitReason;
import org.jspecify.annotations.Nullable;

/**
 * A limit on calls at once that follows their latency. One thread at a time may use it.
 *
 * <p>Once a service's workers are all busy, each further call only queues, and latency grows in
 * proportion to the calls at once (Little's law). So the limit times the allowed latency, over the
 * measured latency, is the limit that would give the allowed latency. That is a little above the
 * {@link Baseline}, so that a short queue keeps every worker busy.
 *
 * <p>The limit is judged after each {@link Window} of calls, and in one of three ways:
 *
 * <ul>
 *   <li>While nothing is refused it <em>rests</em> at twice the most calls seen at once.
 *   <li>While calls are refused it <em>follows</em> latency, by the rule above.
 *   <li>A queue and a service that has become slower look alike, so when in doubt, and now and then
 *       under overload, it <em>probes</em>: it admits fewer calls for one window. If latency falls
 *       with their number there was a queue. If not, that latency is the baseline.
 * </ul>
 *
 * <p>Three things do not wait for the end of a window: a {@link LatencySurge}, a {@link LoadDrop}
 * and a run of timeouts.
 */
public final class AdaptiveLimit {
  /** The least limit at rest, which leaves a quiet service room for a burst. */
  static final int RESTING_LIMIT = 20;

  /** One call runs and one waits. Only probes and timeouts go lower. */
  private static final int WORKING_LIMIT = 2;

  /** Room for a burst of important calls, which is no smaller when the limit is small. */
  private static final int HEADROOM = 8;

  /** A limit or a latency that changes by this factor has changed a lot. */
  private static final double LARGE = 1.25;

  /** From this share of refusals the overload is heavy, and the least queueing is tolerated. */
  private static final double HEAVY_SHARE = 0.2;

  /** The time between probes, in probes' lengths: under a steady overload, and when in doubt. */
  private static final int PROBE_RARELY = 60;

  private static final int PROBE_SOON = 4;
  private static final long SECOND = 1_000_000_000;

  private enum Probe {
    NONE,
    /** Checks a baseline that seems right, so it must measure precisely. */
    ROUTINE,
    /** Looks for a large difference, which few calls will show. */
    QUICK
  }

  private final Baseline baseline = new Baseline();
  private final Window window = new Window();
  private final LatencySurge surge = new LatencySurge();
  private final LoadDrop loadDrop = new LoadDrop();

  /** The latest calls under about the present limit. A probe compares its own with them. */
  private final Samples recent = new Samples();

  private @Nullable WarmUp warmUp = new WarmUp();
  private int ceiling;
  private double limit;
  private double latency;
  private double meanConcurrency = Double.MAX_VALUE;
  private int lastConcurrency;
  private int timeoutScore;
  private int slowWindows;
  private long lastEndedAt;

  /** The limit before large cuts that have yet to bring latency down; 0 if there are none. */
  private double limitBeforeCuts;

  private Probe probe = Probe.NONE;
  private double limitBeforeProbe;
  private double untilProbe;

  private LimitReason reason = LimitReason.STARTING;

  public AdaptiveLimit(int ceiling, long now) {
    this.ceiling = ceiling;
    this.limit = ceiling;
    this.lastEndedAt = now;
  }

  public int limit() {
    return (int) Math.round(limit);
  }

  /** The limit for the most important calls, while others are shed. */
  public static int withHeadroom(int limit) {
    return (int) Math.min(Integer.MAX_VALUE, (long) limit + HEADROOM);
  }

  /** Why the limit last moved. */
  public LimitReason reason() {
    return reason;
  }

  /** The mean latency of calls that do not queue; 0 until it is known. */
  public double baselineNanos() {
    return baseline.nanos();
  }

  /** The mean latency by which the limit was last judged. */
  public double latencyNanos() {
    return latency;
  }

  /** Changes the most that the limit may be. What has been learnt stays. */
  public void setCeiling(int changed) {
    ceiling = changed;
    limit = reason == LimitReason.STARTING ? changed : Math.min(limit, changed);
  }

  // What is reported. The concurrency is the number of calls at once as one ends, itself included.

  /** A call has been answered. */
  public void answered(long nanos, int concurrency, long now) {
    lastEndedAt = now;
    // Admissions are not reported, but they are what has replaced the calls that ended.
    noteLoad(Math.max(0, concurrency - lastConcurrency + 1), now);
    lastConcurrency = concurrency;
    if (accepts(nanos, now)) {
      timeoutScore = Math.max(0, timeoutScore - 2);
      add(nanos, concurrency, now);
    }
  }

  /**
   * A call has timed out. If all do, their latency is steady and hides the queue, so the limit is
   * halved for as long as over two thirds of them do.
   */
  public void timedOut(long nanos, int concurrency, long now) {
    lastEndedAt = now;
    if (!accepts(nanos, now)) {
      return;
    }
    if (++timeoutScore < Baseline.MIN_SAMPLES) {
      add(nanos, concurrency, now);
      return;
    }
    timeoutScore = 0;
    probe = Probe.NONE;
    latency = (double) nanos;
    move(Math.min(limit, concurrency) / 2, LimitReason.TIMEOUTS);
    window.next(latency, now);
  }

  /**
   * A call has failed or was given up. A quick failure did no work, and says nothing of the load.
   */
  public void failed(long nanos, int concurrency, long now) {
    lastEndedAt = now;
    if (baseline.isKnown() && nanos > baseline.normalNanos() * Baseline.MAX_TOLERANCE) {
      timedOut(nanos, concurrency, now);
    }
  }

  /** A call has found no free slot. */
  public void refused(long now) {
    noteLoad(1, now);
    window.addRefusal(now);
    if (now - lastEndedAt > patience(SECOND)) {
      // Calls that never end hold every slot, so no sample would ever raise the limit.
      lastEndedAt = now;
      move(limit + 1, LimitReason.STALLED);
    }
  }

  /** No call is running. After long enough, what an overload did to the limit no longer holds. */
  public void idle(long now) {
    if (limit < RESTING_LIMIT && now - lastEndedAt > patience(10 * SECOND)) {
      makeRoom(RESTING_LIMIT, now);
    }
  }

  private double patience(long atLeast) {
    return Math.max((double) atLeast, 10 * Math.max(latency, baseline.turnover()));
  }

  private boolean accepts(long nanos, long now) {
    boolean accepted = window.accepts(nanos, now);
    if (!accepted) {
      surge.clear();
    }
    return accepted;
  }

  private void noteLoad(int arrivals, long now) {
    if (loadDrop.add(arrivals, now, limit)
        && window.refusedShare() > HEAVY_SHARE
        && probe != Probe.QUICK) {
      double usual = probe == Probe.NONE ? limit : limitBeforeProbe;
      makeRoom(2 * usual + Math.min(usual, 8), now);
    }
  }

  private void makeRoom(double to, long now) {
    probe = Probe.NONE;
    limitBeforeCuts = 0;
    move(to, LimitReason.DEMAND);
    window.next(0, now);
    window.forgetRefusals();
  }

  /**
   * Whether latency is far from the baseline, and it is not yet known which of the two is wrong.
   */
  private boolean isInDoubt() {
    return limitBeforeCuts > 0 || probe == Probe.QUICK;
  }

  private void add(long nanos, int concurrency, long now) {
    window.add(nanos, concurrency, now);
    if (warmUp != null) {
      boolean queueing = warmUp.isQueueing(nanos, concurrency, baseline);
      if (queueing || isFull(warmUp.needed(), now)) {
        start(warmUp, now);
      }
    } else if (surges(nanos) && window.hasRefusals()) {
      cutAtOnce(now);
    } else if (isFull(baseline.preciseCount() / (needsPrecision() ? 1 : 4), now)) {
      judge(now);
    }
  }

  /** Important calls may exceed a probe's limit, and then a queue comes and goes with them. */
  private boolean needsPrecision() {
    return probe == Probe.ROUTINE
        || (probe == Probe.QUICK && window.samples.meanConcurrency() > limit());
  }

  private boolean isFull(double count, long now) {
    return window.samples.count() >= Math.max(Baseline.MIN_SAMPLES, count)
        && window.nanos(now) >= Math.max(window.samples.turnover(), baseline.turnover());
  }

  private void start(WarmUp learning, long now) {
    latency = window.samples.mean();
    WarmUp.Finding finding = learning.learn(window.samples, window.nanos(now), baseline);
    if (finding != WarmUp.Finding.UNSURE || window.hasRefusals()) {
      warmUp = null;
      untilProbe = finding == WarmUp.Finding.STEADY ? PROBE_SOON : 0;
      boolean queueing = finding == WarmUp.Finding.QUEUEING;
      double working =
          queueing
              ? window.samples.count() * baseline.nanos() / (double) Math.max(1, window.nanos(now))
              : window.samples.peakConcurrency();
      reason = queueing ? LimitReason.LATENCY_HIGH : LimitReason.DEMAND;
      move(Math.max(RESTING_LIMIT, 2 * working), reason);
    }
    window.next(0, now);
  }

  /** The latency that is aimed at. A mild overload is better queued than refused. */
  private double allowedNanos() {
    double heavy = Math.min(1, window.refusedShare() / HEAVY_SHARE);
    double tolerance = heavy * baseline.tolerance() + (1 - heavy) * Baseline.MAX_TOLERANCE;
    // However few the workers, one call may wait.
    double calls = Math.min(limit(), meanConcurrency + 1);
    double oneWaiting = calls / Math.max(1, calls - 1);
    return baseline.nanos() * Math.max(tolerance, oneWaiting) + Baseline.NEGLIGIBLE_NANOS;
  }

  private boolean surges(long nanos) {
    double known = baseline.nanos();
    double usual = isInDoubt() ? Math.max(known, latency) : known;
    return surge.add(nanos, usual, allowedNanos() * usual / known, baseline.spread(), limit);
  }

  private void cutAtOnce(long now) {
    latency = surge.nanos();
    limitBeforeCuts = Math.max(limitBeforeCuts, probe == Probe.NONE ? limit : limitBeforeProbe);
    probe = Probe.NONE;
    // Going below half is left to a probe, in case calls have only become slower.
    double least = Math.min(limit, Math.max(WORKING_LIMIT, limitBeforeCuts / 2));
    double fitting = limit * baseline.nanos() * baseline.tolerance() / latency;
    move(Math.max(least, fitting), LimitReason.LATENCY_HIGH);
    recent.clear();
    surge.clear();
    window.next(latency, now);
  }

  private void judge(long now) {
    double before = limit();
    boolean probed = probe != Probe.NONE;
    latency = window.samples.mean();
    baseline.noteSpread(window.samples);
    if (probed) {
      endProbe();
    } else {
      meanConcurrency = window.samples.meanConcurrency();
      if (window.hasRefusals() || window.refusedShare() > HEAVY_SHARE / 4) {
        follow();
      } else {
        rest();
      }
    }
    boolean unsettled = probed || probe != Probe.NONE || limit() < before / LARGE;
    window.next(unsettled ? window.samples.turnover() : 0, now);
  }

  private double room() {
    return Math.max(limit, Math.max(RESTING_LIMIT, 2.0 * window.provenConcurrency()));
  }

  private void rest() {
    Samples calls = window.samples;
    limitBeforeCuts = 0;
    if (latency <= baseline.normalNanos()) {
      move(Math.min(room(), 2 * limit), LimitReason.DEMAND);
    }
    // Callers that wait for their answers can keep up a long queue and never reach the limit.
    boolean allSlow = calls.fastest() > baseline.normalNanos() && calls.meanConcurrency() > 3;
    boolean verySlow = latency > 3 * baseline.nanos() + Baseline.NEGLIGIBLE_NANOS;
    slowWindows = allSlow && verySlow ? slowWindows + 1 : 0;
    if (slowWindows > PROBE_SOON) {
      recent.blend(calls, 0);
      startProbe(Probe.QUICK, calls.meanConcurrency() * 0.7);
    } else if (calls.peakConcurrency() == 1) {
      baseline.learn(calls, 4 * baseline.preciseCount());
    } else if (!allSlow) {
      baseline.drift(calls);
    }
  }

  private void follow() {
    Samples calls = window.samples;
    double gap = Math.log(allowedNanos() / latency);
    double error = baseline.error(calls);
    boolean far = Math.abs(gap) > Math.log(LARGE) + 2 * error;
    boolean slow = far && gap < 0;
    if (slow && limitBeforeCuts > 0) {
      recent.blend(calls, 0);
      startProbe(Probe.QUICK, limit / 2);
      return;
    }
    limitBeforeCuts = slow ? limit : 0;
    if (far) {
      recent.clear();
    } else {
      recent.blend(calls, baseline.preciseCount());
    }
    double weight = Math.min(1, calls.count() / baseline.preciseCount());
    untilProbe -= weight;
    if (untilProbe <= 0 && recent.count() >= baseline.preciseCount()) {
      // Far enough to leave some workers idle, if the baseline is right.
      double factor = 0.82 * baseline.nanos() / recent.mean();
      startProbe(Probe.ROUTINE, limit * Math.max(0.4, Math.min(0.7, factor)));
      return;
    }
    // The part of the gap that chance cannot explain is closed at once, and the rest by degrees.
    double certain = Math.signum(gap) * Math.max(0, Math.abs(gap) - 1.5 * error);
    double step = Math.exp(certain + Math.min(0.6, weight) * (gap - certain));
    double to = Math.max(WORKING_LIMIT, limit * Math.max(0.5, Math.min(2, step)));
    move(
        window.hasRefusals() ? to : Math.min(to, room()),
        to < limit ? LimitReason.LATENCY_HIGH : LimitReason.LATENCY_LOW);
  }

  private void startProbe(Probe kind, double to) {
    probe = kind;
    slowWindows = 0;
    limitBeforeProbe = limit;
    move(Math.min(to, limit() - 1), LimitReason.PROBING);
  }

  private void endProbe() {
    Samples calls = window.samples;
    boolean quick = probe == Probe.QUICK;
    double fewer = Math.log(recent.meanConcurrency() / calls.meanConcurrency());
    double faster = Math.log(recent.mean() / latency);
    boolean queued = calls.peakConcurrency() > 1 && faster > (quick ? 0.4 : 0.6) * fewer;
    boolean disturbed = faster < -Math.log(quick ? baseline.margin() : baseline.tolerance());
    double ratio = latency / baseline.nanos();
    double fitting =
        Math.max(limit, limitBeforeProbe * Math.min(1, allowedNanos() / recent.mean()));
    double beforeCuts = Math.max(limitBeforeProbe, limitBeforeCuts);
    probe = Probe.NONE;
    untilProbe = PROBE_SOON;
    limitBeforeCuts = 0;
    recent.clear();

    if (ratio < 1 / baseline.tolerance()) {
      // The baseline was learnt from calls that queued. Go on down while latency falls.
      baseline.learn(calls, 0);
      if (queued) {
        recent.blend(calls, 0);
        startProbe(Probe.QUICK, limit / 2);
      } else {
        move(limitBeforeProbe, LimitReason.PROBED);
      }
    } else if (queued && ratio > baseline.tolerance()) {
      limitBeforeCuts = beforeCuts;
      double lower = Math.min(limitBeforeProbe, limit * allowedNanos() / latency);
      move(Math.max(WORKING_LIMIT, lower), LimitReason.LATENCY_HIGH);
    } else if (disturbed) {
      move(limitBeforeProbe, LimitReason.PROBED);
    } else if (ratio > baseline.margin()) {
      // Slower calls need more slots for the same throughput.
      baseline.learn(calls, 0);
      double demand = calls.meanConcurrency() / (1 - window.refusedShare());
      move(Math.max(beforeCuts, Math.min(beforeCuts * ratio, 2 * demand)), LimitReason.SLOWER);
    } else {
      if (!queued || ratio < 1) {
        baseline.learn(calls, 2 * calls.count());
      }
      untilProbe = quick ? PROBE_SOON : PROBE_RARELY;
      move(Math.max(WORKING_LIMIT, quick ? fitting : limitBeforeProbe), LimitReason.PROBED);
    }
  }

  private void move(double to, LimitReason why) {
    int before = limit();
    limit = Math.max(1, Math.min(ceiling, to));
    if (limit() != before || reason == LimitReason.PROBING) {
      reason = why;
    }
  }
}
