package dev.fusebox.agent.metrics;

import java.util.Arrays;

/**
 * A queue of numbered steps, each a list of {@link Pairs}, packed as variable-length integers in
 * one array. A typical step takes 10 to 60 bytes and no object of its own. Not thread-safe.
 */
final class StepLog {
  private static final byte[] EMPTY = {};
  private static final int LONGEST_NUMBER = 10;

  private byte[] bytes = EMPTY;
  private int start;
  private int end;

  /** Numbers are stored as distances, from the step before the first one kept. */
  private long numberAtStart;

  private long numberAtEnd;

  /** Adds a step, whose number is higher than any before. */
  void append(long number, Pairs pairs) {
    write(number - numberAtEnd);
    numberAtEnd = number;
    write(pairs.size());
    int key = 0;
    for (int i = 0; i < pairs.size(); i++) {
      write(pairs.key(i) - key);
      write(pairs.count(i));
      key = pairs.key(i);
    }
  }

  private void write(long value) {
    if (bytes.length - end < LONGEST_NUMBER) {
      compact();
    }
    while (value >>> 7 != 0) {
      bytes[end++] = (byte) (value | 0x80);
      value >>>= 7;
    }
    bytes[end++] = (byte) value;
  }

  /** Moves the steps to the front, of a new array unless this one has about the right size. */
  private void compact() {
    int length = end - start;
    int wanted = length + length / 4 + 64;
    if (bytes.length < wanted - length / 8 || bytes.length > 2 * wanted) {
      bytes = Arrays.copyOfRange(bytes, start, start + wanted);
    } else {
      System.arraycopy(bytes, start, bytes, 0, length);
    }
    start = 0;
    end = length;
  }

  /** Reads from the oldest step on. The log must not change meanwhile. */
  Cursor cursor() {
    return new Cursor();
  }

  /** Drops the oldest step into {@code pairs} if its number is below the limit. */
  boolean dropBefore(long limit, Pairs pairs) {
    Cursor cursor = new Cursor();
    if (!cursor.next(limit, pairs)) {
      return false;
    }
    start = cursor.position;
    numberAtStart = cursor.number;
    return true;
  }

  /** A place in the log. */
  final class Cursor {
    private int position = start;
    private long number = numberAtStart;

    /** Reads the next step, if there is one below the limit. After false the cursor is spent. */
    boolean next(long limit, Pairs pairs) {
      if (position == end) {
        return false;
      }
      number += read();
      if (number >= limit) {
        return false;
      }
      pairs.clear();
      int key = 0;
      for (long left = read(); left > 0; left--) {
        key += (int) read();
        pairs.add(key, read());
      }
      return true;
    }

    long number() {
      return number;
    }

    private long read() {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = bytes[position++];
        value |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return value;
        }
      }
    }
  }
}
