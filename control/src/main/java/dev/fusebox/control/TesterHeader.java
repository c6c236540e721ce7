package dev.fusebox.control;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The request header by which a tester's requests are known, written as {@code NAME=VALUE}.
 *
 * @param name in lower case, since letter case matters only in the value
 */
public record TesterHeader(String name, String value) {
  public TesterHeader {
    name = Checks.text("the header's name", name).toLowerCase(Locale.ROOT);
    value = value.strip();
  }

  /** Reads {@code NAME=VALUE}. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static TesterHeader parse(String text) {
    int equals = Checks.text("header", text).indexOf('=');
    if (equals < 1) {
      throw new IllegalArgumentException("header must be NAME=VALUE");
    }
    String[] parts = text.split("=", 2);
    return new TesterHeader(parts[0], parts[1]);
  }

  /**
   * Whether a request that carries this value of the header, or with null none, is the tester's.
   */
  public boolean hasValue(@Nullable String sent) {
    return sent != null && sent.strip().equals(value);
  }

  @JsonValue
  @Override
  public String toString() {
    return name + "=" + value;
  }
}
