package dev.fusebox.core.guard.key;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Makes room in a full {@link KeyTable}. What a dropped key had used is forgotten, so the keys to
 * drop are those that have used least.
 *
 * <p>It chooses from a sample, so that no call waits for a walk over the whole table. Only the
 * older half of a sample can go. Otherwise newcomers, which have used least of all, would push each
 * other out and never reach their limit.
 */
final class Eviction<S extends KeyState> {
  private static final int SAMPLE = 32;
  private static final int MOST_DROPPED = 4;
  private static final int MOST_EXAMINED = 4096;

  private record Candidate(Object key, KeyState state, double used, long idleNanos) {}

  private final Map<Object, S> states;
  private Iterator<Map.Entry<Object, S>> cursor = Collections.emptyIterator();

  /** Set when a search has found nothing, so that a flood does not repeat it for every call. */
  private boolean paused;

  Eviction(Map<Object, S> states) {
    this.states = states;
  }

  /**
   * Removes a few keys for the sake of a new key's call.
   *
   * @return how many; 0 if none can go
   */
  synchronized int dropSome(Predicate<S> mayGo, long now) {
    if (paused) {
      return 0;
    }
    List<Candidate> sample = sample(mayGo, now);
    sample.sort(Comparator.comparingLong(Candidate::idleNanos).reversed());
    List<Candidate> older = sample.subList(0, sample.size() / 2);
    older.sort(Comparator.comparingDouble(Candidate::used));
    paused = older.isEmpty();
    int dropped = 0;
    for (Candidate candidate : older) {
      if (dropped == MOST_DROPPED || (dropped > 0 && candidate.used > older.get(0).used + 0.5)) {
        break;
      }
      dropped += candidate.state.dropFrom(states, candidate.key, candidate.used, now) ? 1 : 0;
    }
    return dropped;
  }

  /** Allows another search, since keys may have become free to go meanwhile. */
  synchronized void resume() {
    paused = false;
  }

  /** Lets go of the place in the table, which refers to a key. */
  synchronized void rewind() {
    cursor = Collections.emptyIterator();
  }

  /** The next keys that may go. */
  private List<Candidate> sample(Predicate<S> mayGo, long now) {
    List<Candidate> sample = new ArrayList<>(SAMPLE);
    int left = Math.min(states.size(), MOST_EXAMINED);
    while (left-- > 0 && sample.size() < SAMPLE) {
      if (!cursor.hasNext()) {
        cursor = states.entrySet().iterator();
      }
      if (cursor.hasNext()) {
        Map.Entry<Object, S> entry = cursor.next();
        S state = entry.getValue();
        // Read first, so that a call which comes between the two makes the drop fail.
        double used = state.used(now);
        if (mayGo.test(state)) {
          sample.add(new Candidate(entry.getKey(), state, used, now - state.lastUsed()));
        }
      }
    }
    return sample;
  }
}
