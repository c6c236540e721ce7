package dev.fusebox.core.guard.breaker;

/** The phase that admits every call. It is also the one permit that all those calls share. */
final class Closed extends BreakerPermit implements Phase {
  private final Breaker breaker;
  private final Window window;

  /** Whether an operator holds the breaker closed. */
  final boolean forced;

  Closed(Breaker breaker, Window window, boolean forced) {
    this.breaker = breaker;
    this.window = window;
    this.forced = forced;
  }

  @Override
  public void succeeded(boolean slow, long now) {
    if (slow) {
      addBad(false, true, now);
    } else if (window.addSuccess(now)) {
      judge(now);
    }
  }

  @Override
  public void failed(boolean slow, long now) {
    addBad(true, slow, now);
  }

  @Override
  public void released() {}

  @Override
  public BreakerPermit overdue(long now) {
    return new Overdue(addBad(false, true, now));
  }

  private long addBad(boolean failed, boolean slow, long now) {
    long place;
    WindowCounts tally;
    synchronized (window) {
      place = window.addBad(failed, slow, now);
      tally = tally(now);
    }
    judge(tally, now);
    return place;
  }

  /** Opens the breaker if the window calls for it. */
  void judge(long now) {
    judge(tally(now), now);
  }

  private void judge(WindowCounts tally, long now) {
    String reason = forced ? null : tally.reasonToOpen(breaker.settings());
    if (reason != null) {
      breaker.move(this, new Phase.Open(now, tally, 0, 0, false), reason);
    }
  }

  @Override
  public WindowCounts tally(long now) {
    synchronized (window) {
      return window.tally(breaker.settings(), now);
    }
  }

  /** A call that is in the window already, as a slow one. */
  private final class Overdue extends BreakerPermit {
    private final long place;

    Overdue(long place) {
      this.place = place;
    }

    @Override
    public void succeeded(boolean slow, long now) {}

    @Override
    public void failed(boolean slow, long now) {
      synchronized (window) {
        window.markFailed(place, now);
      }
      judge(now);
    }

    @Override
    public void released() {}

    @Override
    public BreakerPermit overdue(long now) {
      return this;
    }
  }
}
