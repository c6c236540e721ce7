package dev.fusebox.lab.plan.model;

import dev.fusebox.control.text.Numbers;
import dev.fusebox.lab.report.Digits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.apache.commons.numbers.fraction.BigFraction;

/**
 * An exact number with the arithmetic that gave it. Each operation writes its own working, so what
 * a report shows is what was computed.
 *
 * @param working the arithmetic, or the number itself for an input
 * @param form how the figure appears inside another's working
 */
public record Figure(BigFraction value, Unit unit, String working, Form form)
    implements Comparable<Figure> {
  public static final Figure ZERO = of(0, Unit.COUNT);
  public static final Figure ONE = of(1, Unit.COUNT);
  public static final Figure NO_RATE = of(0, Unit.RATE);
  public static final Figure NONE = of(0, Unit.SHARE);
  public static final Figure ALL = of(1, Unit.SHARE);

  static final int GIGABYTE = 1_000_000_000;

  private static final int DECIMALS = 6;

  public enum Unit {
    COUNT(""),
    RATE("/s"),
    SHARE("%"),
    SECONDS(" s"),
    DAYS(" days"),
    BYTES(" B"),
    GIGABYTES(" GB");

    private final String suffix;

    Unit(String suffix) {
      this.suffix = suffix;
    }
  }

  enum Form {
    /** An input or a named result, which stands as its value. */
    VALUE,
    PRODUCT,
    SUM
  }

  public static Figure of(long value, Unit unit) {
    return of(BigFraction.of(value), unit);
  }

  public static Figure of(BigFraction value, Unit unit) {
    return new Figure(value, unit, text(value, unit), Form.VALUE);
  }

  public static Figure percent(int percent) {
    return of(BigFraction.of(percent, 100), Unit.SHARE);
  }

  Figure plus(Figure other) {
    return new Figure(value.add(other.value), unit, term() + " + " + other.term(), Form.SUM);
  }

  public Figure minus(Figure other) {
    return new Figure(value.subtract(other.value), unit, term() + " − " + other.factor(), Form.SUM);
  }

  public Figure times(Figure other) {
    return new Figure(
        value.multiply(other.value), unit, factor() + " × " + other.factor(), Form.PRODUCT);
  }

  public Figure over(Figure other) {
    String divisor = other.form == Form.VALUE ? other.term() : "(" + other.working + ")";
    return new Figure(value.divide(other.value), unit, factor() + " ÷ " + divisor, Form.PRODUCT);
  }

  /** What is left of a share: 5% for 95%. */
  public Figure rest() {
    return ALL.minus(this).as(Unit.SHARE);
  }

  /** This figure as a result in its own right, which later arithmetic shows by its value. */
  public Figure as(Unit resultUnit) {
    return new Figure(value, resultUnit, working, Form.VALUE);
  }

  public Figure result() {
    return as(unit);
  }

  Figure noted(String note) {
    return new Figure(value, unit, working + note, Form.VALUE);
  }

  public Figure roundedUp() {
    return rounded(RoundingMode.CEILING, ", rounded up");
  }

  public Figure roundedDown() {
    return rounded(RoundingMode.FLOOR, ", rounded down");
  }

  /** This figure, or zero in place of a negative one. */
  public Figure orZero() {
    return value.signum() >= 0
        ? result()
        : new Figure(BigFraction.ZERO, unit, working + " is below zero", Form.VALUE);
  }

  public Figure max(Figure other) {
    return other.exceeds(this) ? other : this;
  }

  public Figure min(Figure other) {
    return exceeds(other) ? other : this;
  }

  public boolean exceeds(Figure other) {
    return compareTo(other) > 0;
  }

  public boolean isZero() {
    return value.signum() == 0;
  }

  @Override
  public int compareTo(Figure other) {
    return value.subtract(other.value).signum();
  }

  public double doubleValue() {
    return value.doubleValue();
  }

  /** The value to six decimals, which is exact for all but recurring and very fine fractions. */
  public BigDecimal decimal() {
    return new BigDecimal(Numbers.format(value.bigDecimalValue(DECIMALS, RoundingMode.HALF_UP)));
  }

  /** The value with its unit, marked with ≈ if its decimals are cut short. */
  @Override
  public String toString() {
    return text(value, unit);
  }

  private Figure rounded(RoundingMode mode, String note) {
    BigFraction whole = BigFraction.of(value.bigDecimalValue(0, mode).toBigInteger());
    boolean unchanged = whole.subtract(value).signum() == 0;
    return new Figure(whole, unit, unchanged ? working : working + note, Form.VALUE);
  }

  private String term() {
    return form == Form.VALUE ? toString() : working;
  }

  private String factor() {
    return form == Form.SUM ? "(" + working + ")" : term();
  }

  private static String text(BigFraction value, Unit unit) {
    if (unit == Unit.BYTES && value.doubleValue() >= GIGABYTE) {
      return text(value.divide(GIGABYTE), Unit.GIGABYTES);
    }
    BigFraction shown = unit == Unit.SHARE ? value.multiply(100) : value;
    BigDecimal decimal = shown.bigDecimalValue(DECIMALS, RoundingMode.DOWN);
    boolean exact = decimal.compareTo(shown.bigDecimalValue(DECIMALS, RoundingMode.UP)) == 0;
    int decimals = exact || decimal.abs().compareTo(BigDecimal.ONE) < 0 ? DECIMALS : 2;
    return (exact ? "" : "≈") + Digits.grouped(decimal, decimals) + unit.suffix;
  }
}
