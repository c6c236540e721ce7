package dev.fusebox.core.guard.limiter;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Makes room in a full {@link KeyTable}. A dropped key gets back what it had spent, so the keys to
 * drop are those that have spent least, and never one that has no permits left.
 *
 * <p>It chooses from a sample, so that no call waits for a walk over the whole table. Only the
 * older half of a sample can go. Otherwise newcomers, which have spent least of all, would push
 * each other out and never reach their limit.
 */
final class Eviction {
  private static final int SAMPLE = 32;
  private static final int MOST_DROPPED = 4;
  private static final int MOST_EXAMINED = 4096;

  private record Candidate(Object key, Bucket bucket, double used, long idleNanos) {}

  private final Map<Object, Bucket> buckets;
  private Iterator<Map.Entry<Object, Bucket>> cursor = Collections.emptyIterator();
  private long cheapestCall = Long.MAX_VALUE;

  /** Set when a search has found nothing, so that a flood does not repeat it for every call. */
  private boolean paused;

  Eviction(Map<Object, Bucket> buckets) {
    this.buckets = buckets;
  }

  /**
   * Removes a few keys for the sake of a new key's call.
   *
   * @return how many; 0 if none can go
   */
  synchronized int dropSome(long cost, long now) {
    cheapestCall = Math.min(cheapestCall, cost);
    if (paused) {
      return 0;
    }
    List<Candidate> sample = sample(now);
    sample.sort(Comparator.comparingLong(Candidate::idleNanos).reversed());
    List<Candidate> older = sample.subList(0, sample.size() / 2);
    older.sort(Comparator.comparingDouble(Candidate::used));
    paused = older.isEmpty();
    int dropped = 0;
    for (Candidate candidate : older) {
      if (dropped == MOST_DROPPED || (dropped > 0 && candidate.used > older.get(0).used + 0.5)) {
        break;
      }
      dropped += candidate.bucket.dropFrom(buckets, candidate.key, candidate.used, now) ? 1 : 0;
    }
    return dropped;
  }

  /** Allows another search, since keys may have refilled meanwhile. */
  synchronized void resume() {
    paused = false;
  }

  /** Lets go of the place in the table, which refers to a key. */
  synchronized void rewind() {
    cursor = Collections.emptyIterator();
  }

  /** The next keys that could pay for another call. */
  private List<Candidate> sample(long now) {
    List<Candidate> sample = new ArrayList<>(SAMPLE);
    int left = Math.min(buckets.size(), MOST_EXAMINED);
    while (left-- > 0 && sample.size() < SAMPLE) {
      if (!cursor.hasNext()) {
        cursor = buckets.entrySet().iterator();
      }
      if (cursor.hasNext()) {
        Map.Entry<Object, Bucket> entry = cursor.next();
        Bucket bucket = entry.getValue();
        double used = bucket.used(now);
        if (used <= Math.max(0, bucket.quota.permits - cheapestCall)) {
          sample.add(new Candidate(entry.getKey(), bucket, used, now - bucket.lastUsed()));
        }
      }
    }
    return sample;
  }
}
