package dev.fusebox.control.metrics;

import java.util.ArrayList;
import java.util.List;

/**
 * The labels of one series of a metric.
 *
 * @param pairs a name, its value, the next name, and so on
 */
public record Labels(List<String> pairs) {
  public static final Labels EMPTY = new Labels(List.of());

  public static Labels of(String name, String value) {
    return EMPTY.add(name, value);
  }

  /** These labels and one more. */
  public Labels add(String name, String value) {
    List<String> more = new ArrayList<>(pairs);
    more.add(name);
    more.add(value);
    return new Labels(List.copyOf(more));
  }

  public String[] toArray() {
    return pairs.toArray(new String[0]);
  }
}
