package dev.fusebox.lab.report;

import java.util.List;
import java.util.stream.IntStream;

/** An axis: maps values to positions, with ticks at round numbers. */
public record Scale(double min, double max, double start, double end) {
  /** An axis over {@code min} to {@code max}, widened if they are the same. */
  public static Scale over(double min, double max, double start, double end) {
    return new Scale(min, max > min ? max : min + Math.max(1, Math.abs(min)), start, end);
  }

  public double position(double value) {
    return start + (end - start) * Math.max(0, Math.min(1, (value - min) / (max - min)));
  }

  /** About {@code count} values, at multiples of 1, 2 or 5 times a power of ten. */
  public List<Double> ticks(int count) {
    double rough = (max - min) / count;
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double share = rough / power;
    double step = power * (share < 1.5 ? 1 : share < 3.5 ? 2 : share < 7.5 ? 5 : 10);
    double first = Math.ceil(min / step);
    return IntStream.rangeClosed(0, 2 * count)
        .mapToObj(i -> (first + i) * step)
        .filter(tick -> tick <= max)
        .toList();
  }

  /** A value for a chart: grouped, with fewer decimals as it grows. */
  public static String label(double value) {
    double size = Math.abs(value);
    return Digits.grouped(value, size >= 10 ? 1 : size >= 1 ? 2 : 4);
  }
}
