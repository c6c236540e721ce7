package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Learns how the last dependency call of one attempt ended. Applications report a 503 and a 403
 * with the same exception, so only the client's hook can tell them apart.
 *
 * <p>It is open on the thread that runs the body. A hook finds it there when a call begins, and
 * reports from any thread when that call ends. Each beginning wipes the slate, so the verdict is
 * that of the last call, and of any that overlapped with it.
 */
public final class DependencyWatch extends Scope {
  /** The watch of a guarded method further up, whose last dependency call this is too. */
  private final @Nullable DependencyWatch enclosing = find(DependencyWatch.class);

  private volatile boolean outage;
  private volatile boolean refused;
  private volatile @Nullable Runnable reportNow;

  DependencyWatch() {}

  /**
   * Notes that this thread begins a dependency call. Returns where to report its end, if at all.
   */
  public static @Nullable DependencyWatch callBegins() {
    DependencyWatch innermost = find(DependencyWatch.class);
    for (DependencyWatch watch = innermost; watch != null; watch = watch.enclosing) {
      watch.outage = false;
      watch.refused = false;
      watch.reportNow = null;
    }
    return innermost;
  }

  /**
   * For a client that may wake the application before its hook hears of the end: gives a task that
   * reports the end if it has come. The task is run before the verdict is read.
   */
  public void beforeVerdict(Runnable report) {
    for (DependencyWatch watch = this; watch != null; watch = watch.enclosing) {
      watch.reportNow = report;
    }
  }

  /** The dependency answered with an HTTP status. */
  public void answered(int status) {
    if (status >= 400) {
      ended(status >= 500);
    }
  }

  /** The dependency's client threw an exception. */
  public void threw(Throwable thrown) {
    ended(Outages.isLostConnection(thrown) && !Outages.isDenial(thrown));
  }

  /** The dependency failed, or did not answer in time. */
  public void failed() {
    ended(true);
  }

  private void ended(boolean inOutage) {
    for (DependencyWatch watch = this; watch != null; watch = watch.enclosing) {
      if (inOutage) {
        watch.outage = true;
      } else {
        watch.refused = true;
      }
    }
  }

  /** Whether the dependency could not answer. */
  boolean sawOutage() {
    return !sawRefusal() && outage;
  }

  /** Whether the dependency answered, and its answer was no. */
  boolean sawRefusal() {
    Runnable report = reportNow;
    if (report != null) {
      report.run();
    }
    return refused;
  }
}
