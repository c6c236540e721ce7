package dev.fusebox.integrations.client;

import static java.time.temporal.ChronoField.YEAR;

import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What guards need to know of an HTTP response.
 *
 * @param retryAfter its {@code Retry-After}; null if it has none that can be read, or is no error
 */
public record ResponseHead(int status, @Nullable Duration retryAfter) {
  private static final int TOO_MANY_REQUESTS = 429;
  private static final Duration LONGEST_WAIT = Duration.ofDays(3650);
  private static final int LONGEST_VALUE = 64;

  /** A client's response headers. */
  public interface Headers {
    /** A value of the header, whose name may be in any letter case. */
    @Nullable String get(String name);
  }

  /** A response that has no headers to speak of. */
  public static ResponseHead of(int status) {
    return new ResponseHead(status, null);
  }

  /** Reads the headers only if the status is an error. */
  public static ResponseHead of(int status, Headers headers) {
    String value = status >= 400 ? headers.get("Retry-After") : null;
    return new ResponseHead(status, value == null ? null : waitOf(value.strip(), headers));
  }

  /** Whether the same request may do better later. */
  public boolean invitesRetry() {
    return status >= 500 || (status == TOO_MANY_REQUESTS && retryAfter != null);
  }

  private static @Nullable Duration waitOf(String value, Headers headers) {
    if (value.isEmpty() || value.length() > LONGEST_VALUE) {
      return null;
    } else if (value.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
      BigInteger longest = BigInteger.valueOf(LONGEST_WAIT.toSeconds());
      return Duration.ofSeconds(new BigInteger(value).min(longest).longValue());
    }
    Instant until = Dates.parse(value);
    if (until == null) {
      return null;
    }
    // The server's own clock gave the date, and may differ from ours.
    Instant now = Objects.requireNonNullElseGet(Dates.parse(headers.get("Date")), Instant::now);
    Duration wait = Duration.between(now, until);
    return wait.isNegative()
        ? Duration.ZERO
        : wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait;
  }

  /** The three forms of date that RFC 9110 has a recipient accept. */
  private static final class Dates {
    @SuppressWarnings("TimeInStaticInitializer") // The year only places a window of a century.
    private static final List<DateTimeFormatter> FORMS =
        List.of(
            DateTimeFormatter.RFC_1123_DATE_TIME,
            new DateTimeFormatterBuilder()
                .appendPattern("EEEE, dd-MMM-")
                .appendValueReduced(YEAR, 2, 2, Year.now(ZoneOffset.UTC).getValue() - 49)
                .appendPattern(" HH:mm:ss 'GMT'")
                .toFormatter(Locale.US)
                .withZone(ZoneOffset.UTC),
            DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US)
                .withZone(ZoneOffset.UTC));

    static @Nullable Instant parse(@Nullable String text) {
      for (int i = 0; text != null && i < FORMS.size(); i++) {
        try {
          return FORMS.get(i).parse(text, Instant::from);
        } catch (DateTimeException anotherForm) {
          // The next may fit.
        }
      }
      return null;
    }
  }
}
