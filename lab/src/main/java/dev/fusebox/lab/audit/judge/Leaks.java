package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TargetKind;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what an answer gives away that no clean answer shows. */
final class Leaks {
  /** A frame as Java prints it, or as Jackson writes a {@code StackTraceElement}. */
  private static final Pattern FRAME =
      Pattern.compile(
          "[\\w$>]\\.[\\w$<>]{1,200}\\([\\w$]{1,200}\\.(?:java|kt|scala|groovy):\\d+\\)|\"fileName\" ?: ?\"[\\w$]{1,200}\\.(?:java|kt)\"");

  /** So much of a statement is enough to know it by, and less could be plain English. */
  private static final int SQL_START = 30;

  private static final int SHORTEST_SQL = 14;

  private Leaks() {}

  /** What was leaked, in words. The answer's own text is never quoted. */
  static Optional<String> in(Observation seen) {
    Map<String, Predicate<String>> tests = new LinkedHashMap<>();
    tests.put("a stack trace", body -> FRAME.matcher(body).find());
    String sql = seen.hit().statement();
    if (sql != null && sql.length() >= SHORTEST_SQL) {
      String start = squeezed(sql.substring(0, Math.min(sql.length(), SQL_START)));
      tests.put("the SQL", body -> squeezed(body).contains(start));
    }
    Pattern address = address(seen.hit().target());
    if (address != null) {
      tests.put("the dependency's address", body -> address.matcher(body).find());
    }
    return tests.entrySet().stream()
        .filter(test -> test.getValue().test(seen.broken().body()))
        .filter(test -> seen.baseline().runs().stream().map(Run::body).noneMatch(test.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** A host with its port, or in a URL. Alone, a name such as "ratings" may be just a word. */
  private static @Nullable Pattern address(String target) {
    Matcher parts = Pattern.compile("([\\w.-]+):(\\d+)(?:/|$)|^http:([\\w.-]+)/").matcher(target);
    if (!TargetKind.of(target).has(TargetKind.Trait.HOST) || !parts.find()) {
      return null;
    }
    String port = parts.group(2);
    String host = Pattern.quote(port == null ? parts.group(3) : parts.group(1));
    // Java writes a socket's address as name/ip:port.
    String withPort = port == null ? "" : host + "(?:/[^\\s:]{0,40})?:" + port + "\\b|";
    return Pattern.compile(withPort + "//" + host + "(?![\\w.:-])", Pattern.CASE_INSENSITIVE);
  }

  private static String squeezed(String text) {
    return text.replaceAll("\\\\[nrt]|\\s", "").toLowerCase(Locale.ROOT);
  }
}
