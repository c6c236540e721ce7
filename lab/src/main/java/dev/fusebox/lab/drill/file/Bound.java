package dev.fusebox.lab.drill.file;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.Rate;
import dev.fusebox.lab.drill.result.Amounts;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values that an expectation accepts, such as {@code under 200ms} or {@code 40% to 60%}.
 *
 * @param least included; in nanoseconds, per cent, calls a second, or as it stands
 * @param most included
 * @param text for a report
 */
record Bound(double least, double most, Unit unit, String text) {
  private static final Pattern COMPARISON =
      Pattern.compile("(<=|≤|atmost|<|under|below|>=|≥|atleast|>|over|above)(.+)");

  /** What a bound is written in. */
  enum Unit {
    NUMBER("a number"),
    PERCENT("a percentage"),
    RATE("a rate"),
    DURATION("a duration");

    private final String noun;

    Unit(String noun) {
      this.noun = noun;
    }
  }

  /** What a value with no word before it means. */
  enum Bare {
    EXACTLY,
    AT_MOST,
    AT_LEAST,
    REFUSED
  }

  private record Amount(double value, Unit unit, String text) {}

  static Bound parse(String typed, Bare bare, Unit... units) {
    String text = Names.squeezed(typed);
    Matcher comparison = COMPARISON.matcher(text);
    if (comparison.matches()) {
      return compare(comparison.group(1), amount(comparison.group(2), units));
    }
    String[] ends = text.split("to|\\.\\.", 2);
    if (ends.length == 2) {
      Amount from = amount(ends[0], units);
      Amount to = amount(ends[1], units);
      if (from.unit != to.unit || from.value > to.value) {
        throw new IllegalArgumentException(
            "a range needs the same unit at both ends and the lower end first, as in 40% to 60%");
      }
      return new Bound(from.value, to.value, to.unit, from.text + " to " + to.text);
    }
    Amount amount = amount(text, units);
    if (bare == Bare.REFUSED
        || (bare == Bare.EXACTLY && amount.unit == Unit.RATE && amount.value > 0)) {
      throw new IllegalArgumentException(
          "say which side of " + amount.text + " is meant: at most, at least, under or over");
    }
    return bare == Bare.EXACTLY
        ? new Bound(amount.value, amount.value, amount.unit, amount.text)
        : compare(bare == Bare.AT_MOST ? "atmost" : "atleast", amount);
  }

  boolean admits(double value) {
    return value >= least && value <= most;
  }

  /** A count in this bound's unit: as it is, as a share of a total, or over a time. */
  Reading read(long count, long total, double seconds) {
    return switch (unit) {
      case PERCENT ->
          total == 0
              ? Reading.NONE
              : new Reading(
                  admits(100.0 * count / total),
                  Amounts.percent((double) count / total) + " (" + count + " of " + total + ")");
      case RATE -> new Reading(admits(count / seconds), Amounts.rate(count / seconds));
      default -> new Reading(admits((double) count), Long.toString(count));
    };
  }

  private static Bound compare(String word, Amount amount) {
    double value = amount.value;
    return switch (word) {
      case "<=", "≤", "atmost" -> new Bound(0, value, amount.unit, "at most " + amount.text);
      case "<", "under", "below" ->
          new Bound(0, Math.nextDown(value), amount.unit, "under " + amount.text);
      case ">=", "≥", "atleast" ->
          new Bound(value, Double.MAX_VALUE, amount.unit, "at least " + amount.text);
      default ->
          new Bound(Math.nextUp(value), Double.MAX_VALUE, amount.unit, "over " + amount.text);
    };
  }

  private static Amount amount(String text, Unit... units) {
    Amount amount;
    if (units[0] == Unit.DURATION) {
      Duration length = Durations.parse(text);
      amount = new Amount((double) length.toNanos(), Unit.DURATION, Durations.format(length));
    } else if (text.endsWith("%")) {
      amount =
          new Amount(
              Numbers.parse(text.substring(0, text.length() - 1)).doubleValue(),
              Unit.PERCENT,
              text);
    } else if (text.contains("/")) {
      amount =
          new Amount(text.startsWith("0/") ? 0 : Rate.parse(text).perSecond(), Unit.RATE, text);
    } else {
      amount = new Amount(Numbers.parse(text).doubleValue(), Unit.NUMBER, text);
    }
    if (!List.of(units).contains(amount.unit) || amount.value < 0) {
      String wanted = Arrays.stream(units).map(unit -> unit.noun).collect(joining(" or "));
      throw new IllegalArgumentException(Names.quote(text) + " is not " + wanted + " of 0 or more");
    }
    return amount;
  }
}
