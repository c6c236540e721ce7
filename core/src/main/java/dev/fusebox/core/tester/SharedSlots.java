package dev.fusebox.core.tester;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The slots that one marked request has in the bulkheads that all requests share. It holds them
 * while real work runs, and gives them back for as long as an injected delay holds it.
 *
 * <p>A delay may start on any thread of the request, so it is not known which call it holds. But
 * the slots of a bulkhead are all alike: each delay frees one in every bulkhead that the request
 * was in when the delay began. A delay ends by taking all of those again, or none, so that two
 * requests never wait for each other's slots.
 */
public final class SharedSlots {
  /** The slots of one bulkhead, or of one of its keys. Equal sources have the same slots. */
  public interface Source {
    /** Takes a slot if one is free, and returns what releases it. */
    @Nullable Runnable tryTake();
  }

  /** How long a delay goes on before it tries again to take its slots. */
  public static final long RETRY_NANOS = 5_000_000;

  private final Map<Source, Share> shares = new HashMap<>();

  private static final class Share {
    final Source source;
    final Deque<Runnable> slots = new ArrayDeque<>();
    int calls;
    int delays;

    Share(Source source) {
      this.source = source;
    }

    void releaseSpare() {
      while (slots.size() > Math.max(0, calls - delays)) {
        slots.pop().run();
      }
    }
  }

  /**
   * Takes over a slot that a call has been given.
   *
   * @return what the call must run, once, when its work is over
   */
  public synchronized Runnable add(Source source, Runnable release) {
    Share share = shares.computeIfAbsent(source, Share::new);
    share.calls++;
    share.slots.push(release);
    return () -> remove(share);
  }

  private synchronized void remove(Share share) {
    if (--share.calls == 0) {
      shares.remove(share.source);
    }
    share.releaseSpare();
  }

  /** An injected delay begins. */
  public synchronized Pause pause() {
    List<Share> paused = new ArrayList<>(shares.values());
    for (Share share : paused) {
      share.delays++;
      share.releaseSpare();
    }
    return new Pause(paused);
  }

  /** The time for which one injected delay has freed its slots. */
  public final class Pause {
    private final List<Share> paused;

    private Pause(List<Share> paused) {
      this.paused = paused;
    }

    /** Takes the slots again. False if one is not free: the delay must then go on for a moment. */
    public boolean tryEnd() {
      synchronized (SharedSlots.this) {
        for (Share share : paused) {
          if (share.slots.size() <= share.calls - share.delays) {
            Runnable slot = share.source.tryTake();
            if (slot == null) {
              paused.forEach(Share::releaseSpare);
              return false;
            }
            share.slots.push(slot);
          }
        }
        forget();
        return true;
      }
    }

    /** Ends the pause for a call that has given up, with its slots if they are free. */
    public void end() {
      synchronized (SharedSlots.this) {
        if (!tryEnd()) {
          forget();
        }
      }
    }

    private void forget() {
      paused.forEach(share -> share.delays--);
      paused.clear();
    }
  }
}
