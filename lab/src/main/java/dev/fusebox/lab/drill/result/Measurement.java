package dev.fusebox.lab.drill.result;

/**
 * A headline figure, which a later run can be compared with.
 *
 * @param unit {@code ms}, {@code s}, {@code /s}, {@code %}, or empty for a count
 */
public record Measurement(String id, String label, double value, String unit) {
  /** The value with its unit. */
  public String text() {
    return switch (unit) {
      case "s" -> Amounts.seconds(value);
      case "ms" -> Amounts.nanos(value * 1e6);
      default -> Amounts.number(value) + unit;
    };
  }
}
