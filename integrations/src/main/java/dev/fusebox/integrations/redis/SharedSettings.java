package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fusebox.RateLimited.Algorithm;
import dev.fusebox.control.text.Rate;
import dev.fusebox.core.guard.limiter.LimiterSettings;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.LongStream;
import redis.clients.jedis.CommandArguments;

/** A shared limit's settings, as the script takes them and as each instance's part of them. */
final class SharedSettings {
  private static final long LONGEST_SHARE_NANOS = 5 * 365 * 86_400_000_000_000L;

  final LimiterSettings settings;
  private final List<byte[]> constants;

  SharedSettings(LimiterSettings settings) {
    this.settings = settings;
    Rate rate = settings.rate();
    long maxWait = settings.maxWaitNanos() / 1000;
    LongStream numbers;
    if (settings.windowed()) {
      int kind = settings.algorithm() == Algorithm.FIXED_WINDOW ? 2 : 3;
      numbers = LongStream.of(kind, rate.permits(), 1, (rate.periodNanos() + 999) / 1000, maxWait);
    } else {
      BigInteger pace = BigInteger.valueOf(rate.permits()).multiply(BigInteger.valueOf(1000));
      long common = pace.gcd(BigInteger.valueOf(rate.periodNanos())).longValue();
      long unit = rate.periodNanos() / common;
      numbers = LongStream.of(1, settings.burst(), unit, pace.longValue() / common, maxWait);
    }
    constants = numbers.mapToObj(number -> Long.toString(number).getBytes(US_ASCII)).toList();
  }

  /** Equal for instances that count a bucket in the same way. */
  String fingerprint() {
    return settings.algorithm() + " " + settings.rate().perSecond() + " " + settings.burst();
  }

  /** Adds the arguments with which limit.lua decides a call. */
  void addArguments(CommandArguments arguments, long cost, long spare, int reservePercent) {
    addConstants(arguments).add(cost).add(spare).add(reservePercent).add(-1);
  }

  /** Adds the arguments with which limit.lua counts permits that have been spent already. */
  void addDebt(CommandArguments arguments, long permits, long spentNanosAgo) {
    addConstants(arguments).add(permits).add(0).add(0).add(Math.max(0, spentNanosAgo / 1000));
  }

  private CommandArguments addConstants(CommandArguments arguments) {
    for (byte[] constant : constants) {
      arguments.add(constant);
    }
    return arguments;
  }

  /**
   * The most permits that one instance takes at once. All instances together then hold no more than
   * a millisecond of the rate, and a tenth of the burst.
   */
  long largestBatch(int instances) {
    return Math.min((long) (settings.rate().perSecond() / 1000), settings.burst() / 10) / instances;
  }

  /** What each of so many instances allows itself while Redis cannot decide. */
  LimiterSettings share(int instances) {
    if (instances == 1) {
      return settings;
    }
    Rate rate = settings.rate();
    Rate part;
    if (rate.permits() >= instances && (settings.windowed() || rate.permits() % instances == 0)) {
      part = new Rate(rate.permits() / instances, rate.periodNanos());
    } else {
      long permits = settings.windowed() ? 1 : rate.permits();
      double nanos = (double) rate.periodNanos() * instances * permits / rate.permits();
      part = new Rate(permits, (long) Math.min(Math.ceil(nanos), LONGEST_SHARE_NANOS));
    }
    boolean bucket = settings.algorithm() == Algorithm.TOKEN_BUCKET;
    return new LimiterSettings(
        part,
        settings.algorithm(),
        bucket ? Math.max(1, settings.burst() / instances) : -1,
        settings.maxWaitNanos(),
        settings.keyed(),
        settings.maxKeys());
  }
}
