package dev.fusebox.core.metrics;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue of the steps of a meter's history, which never leaves this JVM. Not thread-safe.
 *
 * <p>A step is its number and its {@link SparseCounts}, stored as variable-length integers in 6 to
 * 50 bytes; HdrHistogram's encoding would add a header of 40 bytes to each. A key is stored as
 * twice its distance from the key before. One is added if the count repeats the one before, and the
 * count is then left out. The bytes lie in a linked list of chunks that are reused, so a log that
 * has reached its full length makes no garbage.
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
  void append(long number, SparseCounts counts) {
    end.write(number - end.number);
    end.number = number;
    end.write(counts.size());
    int key = 0;
    long count = 1;
    for (int i = 0; i < counts.size(); i++) {
      boolean repeats = counts.count(i) == count;
      end.write(2L * (counts.key(i) - key) + (repeats ? 1 : 0));
      key = counts.key(i);
      count = counts.count(i);
      if (!repeats) {
        end.write(count);
      }
    }
  }

  /** Reads from the oldest step on. The log must not change meanwhile. */
  Cursor cursor() {
    return start.copy();
  }

  /**
   * Removes the oldest step, and reads it into {@code counts}, if its number is below the limit.
   */
  boolean dropBefore(long limit, SparseCounts counts) {
    Chunk oldest = start.chunk;
    if (!start.next(limit, counts)) {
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

    /** The number of the step before this place. Each is stored as its distance from the last. */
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
    boolean next(long limit, SparseCounts counts) {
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
      counts.clear();
      int key = 0;
      long count = 1;
      for (long left = read(); left > 0; left--) {
        long distance = read();
        key += (int) (distance >>> 1);
        count = (distance & 1) == 0 ? read() : count;
        counts.add(key, count);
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
