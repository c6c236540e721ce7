package dev.fusebox.control;

import java.util.Arrays;

/**
 * A histogram's occupied buckets in about two bytes each: the distance from the bucket before, then
 * the count, both as unsigned LEB128. HdrHistogram's own encoding is always deflated, which is too
 * slow for a fleet that reads a hundred thousand histograms for one answer.
 */
final class PackedBuckets {
  private static final int MAX_BYTES_OF_A_NUMBER = 9;

  private PackedBuckets() {}

  /** Packs the first {@code length} numbers of bucket, count, bucket, count and so on. */
  static byte[] pack(long[] pairs, int length) {
    byte[] bytes = new byte[length * MAX_BYTES_OF_A_NUMBER];
    int at = 0;
    for (int i = 0; i < length; i++) {
      long number = i % 2 == 0 && i > 0 ? pairs[i] - pairs[i - 2] : pairs[i];
      for (; number > 0x7f; number >>>= 7) {
        bytes[at++] = (byte) (number | 0x80);
      }
      bytes[at++] = (byte) number;
    }
    return Arrays.copyOf(bytes, at);
  }

  /** Takes each bucket and its count. */
  interface Visitor {
    void visit(int bucket, long count);
  }

  /**
   * Visits the buckets in order. Throws unless they ascend to no more than the last, none empty.
   */
  static void unpack(byte[] bytes, int lastBucket, Visitor visitor) {
    int bucket = -1;
    long distance = -1;
    long number = 0;
    int shift = 0;
    for (byte next : bytes) {
      number |= (long) (next & 0x7f) << shift;
      if (next < 0) {
        shift += 7;
        require(shift < 7 * MAX_BYTES_OF_A_NUMBER);
        continue;
      }
      if (distance < 0) {
        distance = number;
      } else {
        int from = Math.max(bucket, 0);
        require(number > 0 && distance <= lastBucket - from && from + distance > bucket);
        bucket = from + (int) distance;
        visitor.visit(bucket, number);
        distance = -1;
      }
      number = 0;
      shift = 0;
    }
    require(distance < 0 && shift == 0);
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException("not an encoded histogram");
    }
  }
}
