package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import org.HdrHistogram.AbstractHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * An immutable histogram of nanoseconds that can be added to another (a fleet) or subtracted from a
 * later one (a drill) with no loss.
 *
 * <p>Its buckets are those of an HdrHistogram with two significant digits, but only the occupied
 * ones are kept, so that merging thousands takes milliseconds.
 */
public final class Distribution {
  public static final Distribution EMPTY = new Distribution(new long[0]);

  /** Each doubling of the value is split into 2^7 buckets. */
  private static final int PRECISION_BITS = 7;

  private static final int LAST_BUCKET = bucketOf(Long.MAX_VALUE);

  /** Bucket, count, bucket, count and so on. Buckets ascend and counts are positive. */
  private final long[] pairs;

  private Distribution(long[] pairs) {
    this.pairs = pairs;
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
  public static Distribution decode(long[] encoded) {
    long[] pairs = encoded.clone();
    for (int i = 0; i < pairs.length; i += 2) {
      long previous = i == 0 ? -1 : pairs[i - 2];
      pairs[i] += Math.max(previous, 0);
      if (i + 1 == pairs.length
          || pairs[i] <= previous
          || pairs[i] > LAST_BUCKET
          || pairs[i + 1] <= 0) {
        throw new IllegalArgumentException("not an encoded histogram");
      }
    }
    return new Distribution(pairs);
  }

  /** The JSON form: for each occupied bucket, its distance from the one before, then its count. */
  @JsonValue
  public long[] encode() {
    long[] encoded = pairs.clone();
    for (int i = 2; i < pairs.length; i += 2) {
      encoded[i] -= pairs[i - 2];
    }
    return encoded;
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
    return pairs.length / 2;
  }

  /** The highest value of the i-th occupied bucket. */
  public long nanosAt(int i) {
    int bucket = (int) pairs[2 * i];
    int shift = Math.max(0, (bucket >> PRECISION_BITS) - 1);
    long lowest = (long) (bucket - (shift << PRECISION_BITS)) << shift;
    return lowest + ((1L << shift) - 1);
  }

  /** The count of the i-th occupied bucket. */
  public long countAt(int i) {
    return pairs[2 * i + 1];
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
    return size() == 0 ? 0 : nanosAt(size() - 1);
  }

  /** The usual percentiles. */
  public Latency summary() {
    return Latency.ofNanos(
        count(), percentile(50), percentile(90), percentile(99), percentile(100));
  }

  /** The values of both. */
  public Distribution plus(Distribution other) {
    return size() == 0 ? other : combine(other, 1);
  }

  /** The values recorded since an earlier reading. No count goes below zero. */
  public Distribution minus(Distribution earlier) {
    return combine(earlier, -1);
  }

  private Distribution combine(Distribution other, int sign) {
    if (other.size() == 0) {
      return this;
    }
    long[] merged = new long[pairs.length + other.pairs.length];
    int length = 0;
    for (int i = 0, j = 0; i < size() || j < other.size(); ) {
      long mine = i < size() ? pairs[2 * i] : Long.MAX_VALUE;
      long theirs = j < other.size() ? other.pairs[2 * j] : Long.MAX_VALUE;
      long count =
          (mine <= theirs ? countAt(i++) : 0) + (theirs <= mine ? sign * other.countAt(j++) : 0);
      if (count > 0) {
        merged[length++] = Math.min(mine, theirs);
        merged[length++] = count;
      }
    }
    return new Distribution(Arrays.copyOf(merged, length));
  }

  private static int bucketOf(long nanos) {
    int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(nanos) - PRECISION_BITS);
    return (shift << PRECISION_BITS) + (int) (nanos >>> shift);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Distribution that && Arrays.equals(pairs, that.pairs);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(pairs);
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
      if (count <= 0) {
        return this;
      }
      int bucket = bucketOf(Math.max(0, nanos));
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
      return this;
    }

    public Distribution build() {
      return length == 0 ? EMPTY : new Distribution(Arrays.copyOf(pairs, length));
    }
  }
}
