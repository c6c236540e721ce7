package dev.fusebox.agent.guard.breaker;

/** A trial call of a half-open breaker. A slow probe has failed, as slowness may be the trouble. */
final class Probe extends Permit {
  private final Breaker breaker;
  final long admittedAt;

  Probe(Breaker breaker, long admittedAt) {
    this.breaker = breaker;
    this.admittedAt = admittedAt;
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
  public Permit overdue(long now) {
    succeeded(true, now);
    return this;
  }
}
