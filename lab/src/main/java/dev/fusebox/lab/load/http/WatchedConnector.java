package dev.fusebox.lab.load.http;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SelectorManager;

/** A connector that knows whether its selectors keep up with the responses that arrive. */
final class WatchedConnector extends ClientConnector {
  private static final long BEHIND_NANOS = 1_000_000;

  private final List<WatchedSelector> selectors = new CopyOnWriteArrayList<>();

  @Override
  protected SelectorManager newSelectorManager() {
    return new ClientSelectorManager(getExecutor(), getScheduler(), getSelectors()) {
      @Override
      protected ManagedSelector newSelector(int id) {
        WatchedSelector selector = new WatchedSelector(this, id);
        selectors.add(selector);
        return selector;
      }
    };
  }

  /**
   * How late the selectors make a request. They hold it up for the round that they are in, and for
   * its wait for a connection, but only as far back as they have had no rest. While they rest, it
   * is the server that keeps the connections busy.
   *
   * @param waitNanos how long requests have been waiting for a connection
   */
  long lag(long now, long waitNanos) {
    long worst = 0;
    for (WatchedSelector selector : selectors) {
      if (selector.busy) {
        long round = now - selector.roundStart;
        worst = Math.max(worst, Math.min(now - selector.busySince, waitNanos + round));
      }
    }
    return worst;
  }

  /** Whether a selector has had no rest for a while. */
  boolean isBehind() {
    return lag(System.nanoTime(), BEHIND_NANOS) >= BEHIND_NANOS;
  }

  private static final class WatchedSelector extends ManagedSelector {
    volatile boolean busy;
    volatile long busySince;
    volatile long roundStart;

    WatchedSelector(SelectorManager manager, int id) {
      super(manager, id);
    }

    /** It blocks only after a round that found nothing to do. */
    @Override
    protected int nioSelect(Selector selector, boolean now) throws IOException {
      int ready = super.nioSelect(selector, now || busy);
      roundStart = System.nanoTime();
      if (!busy) {
        busySince = roundStart;
      }
      busy = ready > 0;
      return ready;
    }
  }
}
