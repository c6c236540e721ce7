package dev.fusebox.core.guard.breaker;

/** A trial call of a half-open breaker. A slow probe has failed, as slowness may be the trouble. */
final class Probe extends BreakerPermit {
  private final Breaker breaker;
  private final long admittedAt;
  private final long patienceNanos;

  Probe(Breaker breaker, long admittedAt, long patienceNanos) {
    this.breaker = breaker;
    this.admittedAt = admittedAt;
    this.patienceNanos = patienceNanos;
  }

  /** The time until the probe counts as failed for not having answered. */
  long timeLeft(long now) {
    return patienceNanos - (now - admittedAt);
  }

  @Override
  public void succeeded(boolean slow, long now) {
    if (slow) {
      breaker.probeFailed(this, "a probe was slow", now);
    } else {
      breaker.probeSucceeded(this, now);
    }
  }

  @Override
  public void failed(boolean slow, long now) {
    breaker.probeFailed(this, "a probe failed", now);
  }

  @Override
  public void released() {
    breaker.probeReleased(this);
  }

  @Override
  public BreakerPermit overdue(long now) {
    succeeded(true, now);
    return this;
  }
}
