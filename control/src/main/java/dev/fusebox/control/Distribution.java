package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.HdrHistogram.AbstractHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * An immutable histogram of nanoseconds that can be added to another (a fleet) or subtracted from a
 * later one (a drill) with no loss.
 *
 * <p>Its buckets are those of an HdrHistogram with two significant digits, but only the occupied
 * ones are kept, packed, so that merging thousands takes milliseconds.
 */
public final class Distribution {
  public static final Distribution EMPTY = new Distribution(new byte[0]);

  /** Each doubling of the value is split into 2^7 buckets. */
  private static final int PRECISION_BITS = 7;

  private static final int LAST_BUCKET = bucketOf(Long.MAX_VALUE);

  private final byte[] packed;

  /**
   * Bucket, count, bucket, count and so on. Most histograms are only passed on, and never need it.
   */
  private volatile long @Nullable [] unpacked;

  private Distribution(byte[] packed) {
    this.packed = packed;
  }

  /** Collects values in ascending order. */
  public static Builder builder() {
    return new Builder();
  }

  /** A copy of an HdrHistogram of nanoseconds. */
  public static Distribution of(AbstractHistogram histogram) {
    Builder builder = new Builder();
    for (HistogramIterationValue value : histogram.recordedValues()) {
      builder.add(value.getValueIteratedTo(), value.getCountAtValueIteratedTo());
    }
    return builder.build();
  }

  /** The reverse of {@link #encode}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Distribution decode(byte[] encoded) {
    PackedBuckets.unpack(encoded, LAST_BUCKET, (bucket, count) -> {});
    return encoded.length == 0 ? EMPTY : new Distribution(encoded.clone());
  }

  /** The values of all. Much faster than adding them one by one. */
  public static Distribution sum(Collection<Distribution> all) {
    List<Distribution> some = all.stream().filter(one -> !one.isEmpty()).toList();
    if (some.size() <= 1) {
      return some.isEmpty() ? EMPTY : some.get(0);
    }
    long[] counts = new long[LAST_BUCKET + 1];
    for (Distribution one : some) {
      PackedBuckets.unpack(one.packed, LAST_BUCKET, (bucket, count) -> counts[bucket] += count);
    }
    Builder sum = new Builder();
    for (int bucket = 0; bucket < counts.length; bucket++) {
      sum.addToBucket(bucket, counts[bucket]);
    }
    return sum.build();
  }

  /** The packed buckets, which JSON carries in base64. */
  @JsonValue
  public byte[] encode() {
    return packed.clone();
  }

  /** A copy as an HdrHistogram. */
  public Histogram toHistogram() {
    Histogram histogram = new Histogram(2);
    for (int i = 0; i < size(); i++) {
      histogram.recordValueWithCount(nanosAt(i), countAt(i));
    }
    return histogram;
  }

  /** The number of occupied buckets. */
  public int size() {
    return pairs().length / 2;
  }

  /** The highest value of the i-th occupied bucket. */
  public long nanosAt(int i) {
    int bucket = bucketAt(i);
    int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
    long lowest = (long) (bucket - (shift << PRECISION_BITS)) << shift;
    return lowest + ((1L << shift) - 1);
  }

  /** The count of the i-th occupied bucket. */
  public long countAt(int i) {
    return pairs()[2 * i + 1];
  }

  /** The number of values. */
  public long count() {
    long count = 0;
    for (int i = 0; i < size(); i++) {
      count += countAt(i);
    }
    return count;
  }

  /** The value that the given per cent of values do not exceed; 0 if there are none. */
  public long percentile(double percent) {
    long wanted = (long) Math.ceil(Math.nextDown(percent) * count() / 100);
    for (int i = 0; i < size(); i++) {
      wanted -= countAt(i);
      if (wanted <= 0) {
        return nanosAt(i);
      }
    }
    return isEmpty() ? 0 : nanosAt(size() - 1);
  }

  /** The usual percentiles. */
  public Latency summary() {
    return Latency.ofNanos(
        count(), percentile(50), percentile(90), percentile(99), percentile(100));
  }

  /** The values of both. */
  public Distribution plus(Distribution other) {
    return isEmpty() ? other : combine(other, 1);
  }

  /** The values recorded since an earlier reading. No count goes below zero. */
  public Distribution minus(Distribution earlier) {
    return combine(earlier, -1);
  }

  private Distribution combine(Distribution other, int sign) {
    if (other.isEmpty()) {
      return this;
    }
    Builder merged = new Builder();
    for (int i = 0, j = 0; i < size() || j < other.size(); ) {
      int mine = i < size() ? bucketAt(i) : Integer.MAX_VALUE;
      int theirs = j < other.size() ? other.bucketAt(j) : Integer.MAX_VALUE;
      merged.addToBucket(
          Math.min(mine, theirs),
          (mine <= theirs ? countAt(i++) : 0) + (theirs <= mine ? sign * other.countAt(j++) : 0));
    }
    return merged.build();
  }

  private boolean isEmpty() {
    return packed.length == 0;
  }

  private int bucketAt(int i) {
    return (int) pairs()[2 * i];
  }

  private long[] pairs() {
    long[] pairs = unpacked;
    if (pairs == null) {
      Builder all = new Builder();
      PackedBuckets.unpack(packed, LAST_BUCKET, all::addToBucket);
      pairs = Arrays.copyOf(all.pairs, all.length);
      unpacked = pairs;
    }
    return pairs;
  }

  private static int bucketOf(long nanos) {
    int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(nanos) - PRECISION_BITS);
    return (shift << PRECISION_BITS) + (int) (nanos >>> shift);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Distribution that && Arrays.equals(packed, that.packed);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(packed);
  }

  @Override
  public String toString() {
    return summary().toString();
  }

  /** Collects values in ascending order. */
  public static final class Builder {
    private long[] pairs = new long[32];
    private int length;

    private Builder() {}

    /** Adds {@code count} values of {@code nanos}, which is no lower than any added before. */
    public Builder add(long nanos, long count) {
      addToBucket(bucketOf(Math.max(0, nanos)), count);
      return this;
    }

    private void addToBucket(int bucket, long count) {
      if (count <= 0) {
        return;
      }
      if (length > 0 && bucket < pairs[length - 2]) {
        throw new IllegalArgumentException("values must be added in ascending order");
      }
      if (length == 0 || bucket > pairs[length - 2]) {
        if (length == pairs.length) {
          pairs = Arrays.copyOf(pairs, 2 * length);
        }
        pairs[length] = bucket;
        length += 2;
      }
      pairs[length - 1] += count;
    }

    public Distribution build() {
      return length == 0 ? EMPTY : new Distribution(PackedBuckets.pack(pairs, length));
    }
  }
}
