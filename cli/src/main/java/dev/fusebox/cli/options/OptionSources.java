package dev.fusebox.cli.options;

import dev.fusebox.control.text.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Finds an option's text: in the agent's argument, else a system property, else the environment.
 */
public final class OptionSources {
  static final List<String> NAMES =
      List.of(
          "port",
          "host",
          "token",
          "tokenFile",
          "readToken",
          "config",
          "redis",
          "faults",
          "meters",
          "spans",
          "home");

  /**
   * An option's text.
   *
   * @param place where it was given, for messages
   * @param rank lower wins
   */
  record Given(String text, String place, int rank) {
    IllegalArgumentException error(String cause) {
      return new IllegalArgumentException(place + ": " + cause);
    }
  }

  private final Map<String, String> argument;
  private final Properties properties;
  private final Map<String, String> environment;

  public OptionSources(String argument, Properties properties, Map<String, String> environment) {
    this.argument = split(argument);
    this.properties = properties;
    this.environment = environment;
  }

  static OptionSources ofFlags(Map<String, @Nullable String> flags) {
    OptionSources sources = new OptionSources("", new Properties(), Map.of());
    for (Map.Entry<String, @Nullable String> flag : flags.entrySet()) {
      String value = flag.getValue();
      if (value != null) {
        sources.argument.put(known(flag.getKey()), value);
      }
    }
    return sources;
  }

  @Nullable Given find(String name) {
    String typed = argument.get(name);
    if (typed != null) {
      Given given = new Given(typed.strip(), "option " + name, 0);
      if (given.text().isEmpty()) {
        throw given.error("it has no value");
      }
      return given;
    }
    // An empty property or variable is how deployment templates leave one unset.
    for (String key : List.of("fusebox." + name, "fusebox." + spelled(name, '-'))) {
      String value = properties.getProperty(key, "").strip();
      if (!value.isEmpty()) {
        return new Given(value, "system property " + key, 1);
      }
    }
    for (String key : List.of(spelled(name, '_'), name)) {
      String variable = "FUSEBOX_" + key.toUpperCase(Locale.ROOT);
      String value = environment.getOrDefault(variable, "").strip();
      if (!value.isEmpty()) {
        return new Given(value, "environment variable " + variable, 2);
      }
    }
    return null;
  }

  /** Splits {@code a=1,b=2}. A Redis URL may list several hosts, with commas between them. */
  private static Map<String, String> split(String argument) {
    Map<String, String> options = new HashMap<>();
    String previous = null;
    for (String part : argument.split(",", -1)) {
      int equals = part.indexOf('=');
      String key = equals < 0 ? "" : part.substring(0, equals);
      if (isWord(key)) {
        previous = known(key);
        if (options.put(previous, part.substring(equals + 1)) != null) {
          throw new IllegalArgumentException("option " + previous + ": it is given twice");
        }
      } else if (!part.isBlank()) {
        if (!"redis".equals(previous)) {
          // The text may be the rest of a secret, so it is not repeated.
          throw new IllegalArgumentException(
              (previous == null ? "the first option" : "the option after " + previous)
                  + " is not NAME=VALUE; write options as in port=7070,config=fusebox.yaml");
        }
        options.put(previous, options.get(previous) + "," + part);
      }
    }
    return options;
  }

  private static String known(String key) {
    for (String name : NAMES) {
      if (Names.canonical(name).equals(Names.canonical(key))) {
        return name;
      }
    }
    throw new IllegalArgumentException(
        "there is no option " + Names.quote(key.strip()) + "; " + Names.hint(key, NAMES));
  }

  private static boolean isWord(String text) {
    String letters = Names.canonical(text);
    for (int i = 0; i < letters.length(); i++) {
      if (!Character.isLetter(letters.charAt(i))) {
        return false;
      }
    }
    return !letters.isEmpty();
  }

  /** {@code tokenFile} as {@code token-file} or {@code token_file}. */
  private static String spelled(String name, char separator) {
    StringBuilder spelled = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      if (Character.isUpperCase(name.charAt(i))) {
        spelled.append(separator);
      }
      spelled.append(Character.toLowerCase(name.charAt(i)));
    }
    return spelled.toString();
  }
}
