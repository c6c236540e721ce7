package dev.fusebox.agent.metrics;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue of numbered steps, each a list of {@link Pairs}, packed as variable-length integers. A
 * key is its distance from the one before, doubled, plus one if its count is the same too, as most
 * are. A typical step takes 6 to 50 bytes and no object of its own. The bytes lie in a list of
 * chunks, which are used again, so a log that has reached its length makes no garbage. Not
 * thread-safe.
 */
final class StepLog {
  private static final int CHUNK_BYTES = 480;

  private final Cursor start = new Cursor(new Chunk(), 0, 0);
  private final Cursor end = start.copy();

  private static final class Chunk {
    final byte[] bytes = new byte[CHUNK_BYTES];
    @Nullable Chunk next;
  }

  /** Adds a step, whose number is higher than any before. */
  void append(long number, Pairs pairs) {
    end.write(number - end.number);
    end.number = number;
    end.write(pairs.size());
    int key = 0;
    long count = 1;
    for (int i = 0; i < pairs.size(); i++) {
      boolean repeats = pairs.count(i) == count;
      end.write(2L * (pairs.key(i) - key) + (repeats ? 1 : 0));
      key = pairs.key(i);
      count = pairs.count(i);
      if (!repeats) {
        end.write(count);
      }
    }
  }

  /** Reads from the oldest step on. The log must not change meanwhile. */
  Cursor cursor() {
    return start.copy();
  }

  /** Drops the oldest step into {@code pairs} if its number is below the limit. */
  boolean dropBefore(long limit, Pairs pairs) {
    Chunk oldest = start.chunk;
    if (!start.next(limit, pairs)) {
      return false;
    }
    if (start.chunk != oldest && end.chunk.next == null) {
      oldest.next = null;
      end.chunk.next = oldest;
    }
    return true;
  }

  /** A place between two steps. */
  final class Cursor {
    private Chunk chunk;
    private int position;

    /** That of the step before. Numbers are stored as distances. */
    private long number;

    private Cursor(Chunk chunk, int position, long number) {
      this.chunk = chunk;
      this.position = position;
      this.number = number;
    }

    private Cursor copy() {
      return new Cursor(chunk, position, number);
    }

    /** Reads the next step, if there is one below the limit. */
    boolean next(long limit, Pairs pairs) {
      Chunk chunkBefore = chunk;
      int positionBefore = position;
      if (chunk == end.chunk && position == end.position) {
        return false;
      }
      long following = number + read();
      if (following >= limit) {
        chunk = chunkBefore;
        position = positionBefore;
        return false;
      }
      number = following;
      pairs.clear();
      int key = 0;
      long count = 1;
      for (long left = read(); left > 0; left--) {
        long distance = read();
        key += (int) (distance >>> 1);
        count = (distance & 1) == 0 ? read() : count;
        pairs.add(key, count);
      }
      return true;
    }

    long number() {
      return number;
    }

    private long read() {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        if (position == CHUNK_BYTES) {
          chunk = Objects.requireNonNull(chunk.next);
          position = 0;
        }
        byte next = chunk.bytes[position++];
        value |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return value;
        }
      }
    }

    private void write(long value) {
      for (; value >>> 7 != 0; value >>>= 7) {
        put(value | 0x80);
      }
      put(value);
    }

    private void put(long lowByte) {
      if (position == CHUNK_BYTES) {
        if (chunk.next == null) {
          chunk.next = new Chunk();
        }
        chunk = chunk.next;
        position = 0;
      }
      chunk.bytes[position++] = (byte) lowByte;
    }
  }
}
