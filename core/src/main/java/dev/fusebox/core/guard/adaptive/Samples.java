package dev.fusebox.core.guard.adaptive;

/** The sums over some calls' latencies, in nanoseconds, and the concurrency at which they ended. */
final class Samples {
  private double count;
  private double sum;
  private double sumOfSquares;
  private double sumOfConcurrency;
  private long fastest = Long.MAX_VALUE;
  private int peakConcurrency;

  void add(long nanos, int concurrency) {
    count++;
    sum += (double) Math.max(1, nanos);
    sumOfSquares += (double) nanos * (double) nanos;
    sumOfConcurrency += concurrency;
    fastest = Math.min(fastest, nanos);
    peakConcurrency = Math.max(peakConcurrency, concurrency);
  }

  /** Adds other samples, after shrinking the weight of these to that of at most so many. */
  void blend(Samples other, double keep) {
    double weight = count > keep ? keep / count : 1;
    count = count * weight + other.count;
    sum = sum * weight + other.sum;
    sumOfSquares = sumOfSquares * weight + other.sumOfSquares;
    sumOfConcurrency = sumOfConcurrency * weight + other.sumOfConcurrency;
  }

  void clear() {
    count = 0;
    sum = 0;
    sumOfSquares = 0;
    sumOfConcurrency = 0;
    fastest = Long.MAX_VALUE;
    peakConcurrency = 0;
  }

  double count() {
    return count;
  }

  double mean() {
    return count == 0 ? 0 : sum / count;
  }

  /** The variance as a share of the squared mean: 0 if all calls take equally long. */
  double spread() {
    return sum == 0 ? 0 : Math.max(0, sumOfSquares * count / (sum * sum) - 1);
  }

  /**
   * The mean latency of the calls that are running at any moment, among which slow calls weigh
   * more. In this time, the calls in the bulkhead are replaced by new ones.
   */
  double turnover() {
    return sum == 0 ? 0 : sumOfSquares / sum;
  }

  double meanConcurrency() {
    return count == 0 ? 0 : sumOfConcurrency / count;
  }

  long fastest() {
    return fastest;
  }

  int peakConcurrency() {
    return peakConcurrency;
  }
}
