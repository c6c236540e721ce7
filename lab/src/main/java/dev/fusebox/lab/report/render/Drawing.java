package dev.fusebox.lab.report.render;

import java.util.ArrayList;
import java.util.List;

/**
 * A chart laid out as shapes, which the HTML template writes as SVG and the style sheet colours.
 */
final class Drawing {
  static final int WIDTH = 920;

  /** A generous width for one character of a label. */
  static final double CHARACTER = 6.8;

  private static final int PALETTE = 6;

  final String title;
  final int width = WIDTH;
  final long height;
  final List<Shape> shapes = new ArrayList<>();
  final List<Label> labels = new ArrayList<>();
  final List<Key> legend = new ArrayList<>();

  record Shape(String css, String outline, String tooltip) {}

  record Label(String css, long x, long y, String text) {}

  record Key(String css, String text) {}

  Drawing(String title, double height) {
    this.title = title;
    this.height = Math.round(height);
  }

  static String paletteColour(int index) {
    return "c" + index % PALETTE;
  }

  static String point(double x, double y) {
    return Math.round(x * 10) / 10.0 + " " + Math.round(y * 10) / 10.0;
  }

  void path(String css, String outline, String tooltip) {
    shapes.add(new Shape(css, outline, tooltip));
  }

  void line(String css, double x1, double y1, double x2, double y2) {
    path(css, "M" + point(x1, y1) + "L" + point(x2, y2), "");
  }

  void box(String css, double x1, double y1, double x2, double y2, String tooltip) {
    String corners = String.join("L", point(x1, y1), point(x2, y1), point(x2, y2), point(x1, y2));
    path(css, "M" + corners + "Z", tooltip);
  }

  void label(String css, double x, double y, String text) {
    labels.add(new Label(css, Math.round(x), Math.round(y), text));
  }

  /** The text, cut short to fit a width. */
  static String fitted(String text, double width) {
    int room = (int) (width / CHARACTER);
    return text.length() <= room ? text : room < 3 ? "" : text.substring(0, room - 1) + "…";
  }
}
