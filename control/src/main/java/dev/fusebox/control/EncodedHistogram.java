package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * An HdrHistogram of nanoseconds, held in HdrHistogram's compressed encoding, which JSON carries in
 * base64. A decoded histogram is an array of 15 to 40 KB, and a fleet reads thousands for one
 * answer, so each is decoded only while it is in use.
 */
public final class EncodedHistogram {
  /** The precision of every latency histogram: a value is known to within 0.8%. */
  public static final int SIGNIFICANT_DIGITS = 2;

  /** The four bytes with which version 2 of the compressed encoding begins. */
  private static final int COOKIE = 0x1c849314;

  public static final EncodedHistogram EMPTY =
      encode(new Histogram(SIGNIFICANT_DIGITS), new byte[4096]);

  private final byte[] bytes;

  private EncodedHistogram(byte[] bytes) {
    this.bytes = bytes;
  }

  /** A copy of the histogram's present values. */
  public static EncodedHistogram of(Histogram histogram) {
    return of(histogram, new byte[histogram.getNeededByteBufferCapacity()]);
  }

  /** The same, through a buffer of at least {@link Histogram#getNeededByteBufferCapacity} bytes. */
  public static EncodedHistogram of(Histogram histogram, byte[] buffer) {
    return histogram.getTotalCount() == 0 ? EMPTY : encode(histogram, buffer);
  }

  private static EncodedHistogram encode(Histogram histogram, byte[] buffer) {
    // The encoding packs the counts before it deflates them, so real compression gains little.
    int length =
        histogram.encodeIntoCompressedByteBuffer(ByteBuffer.wrap(buffer), Deflater.NO_COMPRESSION);
    return new EncodedHistogram(Arrays.copyOf(buffer, length));
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  private static EncodedHistogram fromJson(byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < 8 || header.getInt() != COOKIE || header.getInt() != header.remaining()) {
      throw new IllegalArgumentException("not an encoded HdrHistogram");
    }
    return new EncodedHistogram(bytes);
  }

  @JsonValue
  byte[] toJson() {
    return bytes;
  }

  /** A new histogram with the values of all. */
  public static Histogram sum(Collection<EncodedHistogram> all) {
    Histogram sum = null;
    for (EncodedHistogram one : all) {
      if (sum == null) {
        sum = one.decode();
      } else if (!one.isEmpty()) {
        sum.add(one.decode());
      }
    }
    return sum == null ? EMPTY.decode() : sum;
  }

  /** A new histogram, which the caller may change, and which grows to fit any value. */
  public Histogram decode() {
    try {
      return isEmpty()
          ? new Histogram(SIGNIFICANT_DIGITS)
          : Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(bytes), 0);
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("not an encoded HdrHistogram", e);
    }
  }

  /** Whether it holds no value. */
  public boolean isEmpty() {
    return Arrays.equals(bytes, EMPTY.bytes);
  }

  /** The usual percentiles. */
  public Latency summary() {
    return isEmpty() ? Latency.NONE : Latency.of(decode());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EncodedHistogram that && decode().equals(that.decode());
  }

  @Override
  public int hashCode() {
    return summary().hashCode();
  }

  @Override
  public String toString() {
    return summary().toString();
  }
}
