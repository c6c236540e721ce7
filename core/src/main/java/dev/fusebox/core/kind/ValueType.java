package dev.fusebox.core.kind;

import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** What an attribute's text may be, and the value that it stands for. */
public abstract class ValueType<T> {
  private static final int MAX_TEXT = 1000;

  public static final ValueType<Boolean> FLAG = new Flag();
  public static final ValueType<String> TEXT = new Text();

  /** The name of a method in the application, which a class's annotations then do not cover. */
  public static final ValueType<String> METHOD = new Text();

  /** Binary names of exception classes, with commas between. */
  public static final ValueType<List<String>> EXCEPTIONS = new Words();

  /** Words with commas between. */
  public static final ValueType<List<String>> WORDS = new Words();

  /** The word null or empty, or a value; see {@link dev.fusebox.core.invoke.Literal}. */
  public static final ValueType<String> LITERAL = new LiteralText();

  /** A duration in nanoseconds, which may be 0. */
  public static final ValueType<Long> WAIT = new Nanos(true, false);

  /** A duration in nanoseconds, longer than 0. */
  public static final ValueType<Long> DURATION = new Nanos(false, false);

  /** As {@link #DURATION}, or empty for none, which reads as 0. */
  public static final ValueType<Long> OPTIONAL_DURATION = new Nanos(false, true);

  public static final ValueType<Long> POSITIVE = whole(1, Integer.MAX_VALUE);

  public static ValueType<Long> whole(long min, long max) {
    return new Whole(min, max, false);
  }

  /** A whole number that may be written with a per cent sign. */
  public static ValueType<Long> percent(long min, long max) {
    return new Whole(min, max, true);
  }

  public static <E extends Enum<E>> ValueType<E> choice(Class<E> constants) {
    return new Choice<>(constants);
  }

  /**
   * The value in its one written form, so that equal values have equal text.
   *
   * @throws IllegalArgumentException if the text is not of this type
   */
  public final String tidy(String typed) {
    String text = typed.strip();
    if (text.length() > MAX_TEXT) {
      throw new IllegalArgumentException("it is longer than 1,000 characters");
    }
    return normalise(text);
  }

  /** Does the work of {@link #tidy}, on text that is stripped and not too long. */
  protected abstract String normalise(String text);

  /** The text that a null in a file stands for. */
  public String ofNull() {
    return "";
  }

  /** The value of text that is tidy. */
  public abstract T read(String tidy);

  /** The JSON Schema keywords that describe how a config file writes it. */
  public Map<String, Object> schema() {
    return choices().isEmpty()
        ? Map.of("type", List.of("string", "null"))
        : Map.of("enum", choices());
  }

  /** Every value that it can have, in tidy form; empty if they cannot be listed. */
  public List<String> choices() {
    return List.of();
  }

  /** Whether text is a whole number with no unit. */
  public static boolean isCount(String text) {
    return Numbers.end(text, text.startsWith("-") ? 1 : 0) == text.length();
  }

  private static final class Flag extends ValueType<Boolean> {
    @Override
    protected String normalise(String text) {
      return Boolean.toString(Flags.parse(text));
    }

    @Override
    public Boolean read(String tidy) {
      return tidy.equals("true");
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("enum", List.of(true, false, "true", "false", "on", "off", "yes", "no"));
    }

    @Override
    public List<String> choices() {
      return List.of("true", "false");
    }
  }

  private static class Text extends ValueType<String> {
    @Override
    protected String normalise(String text) {
      return text;
    }

    @Override
    public String read(String tidy) {
      return tidy;
    }
  }

  private static final class LiteralText extends Text {
    @Override
    public String ofNull() {
      return "null";
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("string", "number", "boolean", "null"));
    }
  }

  private static final class Words extends ValueType<List<String>> {
    @Override
    protected String normalise(String text) {
      StringJoiner names = new StringJoiner(",");
      for (String name : text.split(",", -1)) {
        if (!name.isBlank()) {
          names.add(name.strip());
        }
      }
      return names.toString();
    }

    @Override
    public List<String> read(String tidy) {
      return tidy.isEmpty() ? List.of() : List.of(tidy.split(",", -1));
    }

    @Override
    public Map<String, Object> schema() {
      return Map.of("type", List.of("string", "array", "null"), "items", Map.of("type", "string"));
    }
  }

  private static final class Nanos extends ValueType<Long> {
    private final boolean mayBeZero;
    private final boolean mayBeNone;

    Nanos(boolean mayBeZero, boolean mayBeNone) {
      this.mayBeZero = mayBeZero;
      this.mayBeNone = mayBeNone;
    }

    @Override
    protected String normalise(String text) {
      if (mayBeNone && (text.isEmpty() || text.equalsIgnoreCase("none"))) {
        return "";
      }
      Duration duration = Durations.parse(text);
      if (duration.isZero() && !mayBeZero) {
        throw new IllegalArgumentException("it must be longer than 0, such as 500ms");
      }
      return Durations.format(duration);
    }

    @Override
    public Long read(String tidy) {
      return tidy.isEmpty() ? 0 : Durations.nanos(Durations.parse(tidy));
    }

    /** The only duration that may be written as a number is 0. */
    @Override
    public Map<String, Object> schema() {
      return Map.of(
          "type",
          List.of("integer", "string"),
          "minimum",
          0,
          "maximum",
          0,
          "pattern",
          "^(0|none|[0-9.].*[a-zA-Z]|[Pp].*|)$");
    }
  }

  private static final class Whole extends ValueType<Long> {
    private final long min;
    private final long max;
    private final boolean percent;

    Whole(long min, long max, boolean percent) {
      this.min = min;
      this.max = max;
      this.percent = percent;
    }

    @Override
    protected String normalise(String typed) {
      String text = percent ? typed.replace("%", "") : typed;
      BigDecimal number = Numbers.parse(text).stripTrailingZeros();
      if (number.scale() > 0
          || number.compareTo(BigDecimal.valueOf(min)) < 0
          || number.compareTo(BigDecimal.valueOf(max)) > 0) {
        throw new IllegalArgumentException(
            Names.quote(text)
                + " must be a whole number "
                + (max >= Integer.MAX_VALUE && number.signum() <= 0
                    ? "of at least " + min
                    : "from " + min + " to " + max));
      }
      return Long.toString(number.longValueExact());
    }

    @Override
    public Long read(String tidy) {
      return Long.parseLong(tidy);
    }

    @Override
    public Map<String, Object> schema() {
      Map<String, Object> keywords = new HashMap<>();
      keywords.put("type", List.of("integer", "string"));
      keywords.put("pattern", "^[0-9_]+%?$");
      keywords.put("minimum", min);
      if (max < Integer.MAX_VALUE) {
        keywords.put("maximum", max);
      }
      return keywords;
    }
  }

  private static final class Choice<E extends Enum<E>> extends ValueType<E> {
    private final Class<E> constants;

    Choice(Class<E> constants) {
      this.constants = constants;
    }

    @Override
    protected String normalise(String text) {
      return Names.constant(text, constants).name();
    }

    @Override
    public E read(String tidy) {
      return Enum.valueOf(constants, tidy);
    }

    @Override
    public List<String> choices() {
      return Arrays.stream(constants.getEnumConstants()).map(Enum::name).toList();
    }
  }
}
