package dev.fusebox.lab.report;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows under headers. A column that holds only figures is aligned to the right. */
public record Table(List<String> headers, List<List<Cell>> rows) implements Block {
  private static final Pattern FIGURE =
      Pattern.compile("≈?[-+−]?[\\d,.]* ?(?:(?<=[\\d ])\\S{0,4})?");

  public Table {
    headers = List.copyOf(headers);
    rows = List.copyOf(rows);
    for (List<Cell> row : rows) {
      if (row.size() != headers.size()) {
        throw new IllegalArgumentException("the row " + row + " does not fit " + headers);
      }
    }
  }

  /** Starts a table with these headers. */
  public static Builder of(String... headers) {
    return new Builder(List.of(headers));
  }

  public boolean isNumeric(int column) {
    return rows.stream()
        .map(row -> row.get(column).text())
        .allMatch(
            text ->
                text.length() < 40
                    && Stream.of(text.split(" of ", 2)).allMatch(FIGURE.asMatchPredicate()));
  }

  /** Collects the rows of a table. */
  public static final class Builder {
    private final List<String> headers;
    private final List<List<Cell>> rows = new ArrayList<>();

    private Builder(List<String> headers) {
      this.headers = headers;
    }

    /** Adds a row. Whatever is not a {@link Cell} is shown as plain text. */
    public Builder row(Object... cells) {
      rows.add(
          Stream.of(cells)
              .map(value -> value instanceof Cell cell ? cell : Cell.of(String.valueOf(value)))
              .toList());
      return this;
    }

    public Table build() {
      return new Table(headers, rows);
    }
  }
}
