package dev.fusebox.lab.report;

import java.util.List;
import java.util.stream.Stream;

/** Horizontal bars on one scale, each a stack of parts, and each with its own limit. */
public record BarChart(String title, String unit, List<Bar> bars) implements Block {

  /** A bar. {@code limit} is NaN where there is none; a bar that passes it is marked. */
  public record Bar(String label, List<Part> parts, double limit) {
    public double total() {
      return parts.stream().mapToDouble(Part::value).sum();
    }

    /** Allows for the rounding of a sum of doubles, so that an exact fit is not marked. */
    public boolean isOver() {
      return total() > limit * (1 + 1e-12);
    }

    public String caption() {
      String total = Scale.label(total());
      return Double.isFinite(limit) ? total + " of " + Scale.label(limit) : total;
    }
  }

  /** A stretch of a bar. Parts with one name share a colour. */
  public record Part(String name, double value) {}

  public double largest() {
    return bars.stream()
        .flatMap(bar -> Stream.of(bar.total(), bar.limit()))
        .filter(Double::isFinite)
        .reduce(0.0, Math::max);
  }
}
