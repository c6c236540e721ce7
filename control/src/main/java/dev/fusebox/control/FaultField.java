package dev.fusebox.control;

import dev.fusebox.control.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One field of a fault, as people give it. The command's flags, the keys of JSON and of drill files
 * and the reading of JUnit's annotation all come from {@link #all}.
 *
 * @param label what stands for its value in the command's help; empty for a flag
 */
public record FaultField(String key, Type type, String label, String description) {

  /** What a field's value may be. Any of them may also be given as text. */
  public enum Type {
    FLAG,
    FLAG_OR_TEXT,
    TEXT,
    DURATION,
    INTEGER,
    PERCENT,
    /** Text, a number, a flag or null, each of which stands for itself. */
    LITERAL,
    /** A number or its name. */
    CODE
  }

  /** Every field, in the order in which a fault is written. */
  public static List<FaultField> all() {
    List<FaultField> all = new ArrayList<>();
    all.add(text("id", "ID", "Chosen by the agent if left out."));
    all.add(text("target", "TARGET", "A method, a route or a dependency; * matches anything."));
    all.add(duration("delay", "Delay each call."));
    all.add(duration("jitter", "Vary the delay either way."));
    FaultChoice.ALL.forEach(choice -> all.add(choice.field()));
    all.add(text("body", "TEXT", "The body that goes with the status."));
    all.add(new FaultField("percent", Type.PERCENT, "N", "The share of calls to hit (100)."));
    all.add(new FaultField("first", Type.INTEGER, "N", "Hit no more than so many calls."));
    all.add(new FaultField("nth", Type.INTEGER, "N", "Hit only the Nth matching call."));
    all.add(new FaultField("seed", Type.INTEGER, "N", "Make percent and jitter repeatable."));
    all.add(text("method", "NAME", "Only this HTTP method."));
    all.add(text("path", "PATTERN", "Only these HTTP paths."));
    all.add(text("verb", "NAME", "Only this SQL verb, or CONNECT for getting a connection."));
    all.add(text("command", "NAME", "Only this Redis command, or Kafka's send, poll or commit."));
    all.add(
        text(
            "whenHeader",
            "NAME=VALUE",
            "Only while serving a request that came with this header."));
    all.add(duration("for", "The lease (5m; 24h at most)."));
    all.add(text("note", "TEXT", "Why, for the log and the page."));
    return List.copyOf(all);
  }

  /** Whether a null under this key is a value, and not a way to leave the field out. */
  public static boolean takesNull(String key) {
    return all().stream()
        .anyMatch(
            field ->
                field.type == Type.LITERAL
                    && Names.canonical(field.key).equals(Names.canonical(key)));
  }

  /** The command's flag for a key: {@code --when-header} for {@code whenHeader}. */
  public static String flag(String key) {
    return "--" + key.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
  }

  private static FaultField text(String key, String label, String description) {
    return new FaultField(key, Type.TEXT, label, description);
  }

  private static FaultField duration(String key, String description) {
    return new FaultField(key, Type.DURATION, "DURATION", description);
  }
}
