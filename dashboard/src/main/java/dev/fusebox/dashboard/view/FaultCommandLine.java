package dev.fusebox.dashboard.view;

import dev.fusebox.control.FaultField;
import dev.fusebox.control.FaultSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A fault as a line for a POSIX shell, in which no text of the fault can become a command. */
final class FaultCommandLine {
  private static final Pattern PLAIN = Pattern.compile("[\\w.:/=,@%+-][\\w.:/=,@%+#-]*");

  private FaultCommandLine() {}

  /** The line for the agents at these addresses, or with none, for those that the command finds. */
  static String of(FaultSpec spec, List<String> agents) {
    Map<String, Object> fields = spec.fields();
    fields.keySet().removeAll(Set.of("id", "target"));
    fields.remove("percent", 100);
    boolean looksLikeFlag = spec.target().startsWith("-");
    StringJoiner line = new StringJoiner(" ").add("fusebox fault add");
    if (!looksLikeFlag) {
      line.add(quote(spec.target()));
    }
    fields.forEach(
        (key, value) -> {
          String flag = FaultField.flag(key);
          String text = value.toString();
          line.add(
              value instanceof Boolean
                  ? flag
                  : flag
                      + (text.startsWith("-") || text.startsWith("@") ? "=" : " ")
                      + quote(text));
        });
    agents.forEach(agent -> line.add("--agent " + quote(agent)));
    return looksLikeFlag ? line + " -- " + quote(spec.target()) : line.toString();
  }

  private static String quote(String text) {
    return PLAIN.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
