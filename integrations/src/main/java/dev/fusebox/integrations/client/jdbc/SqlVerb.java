package dev.fusebox.integrations.client.jdbc;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Finds the verb of a statement: its first word, or after {@code WITH} that of its main clause. */
final class SqlVerb {
  private static final Set<String> MAIN = Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");

  private SqlVerb() {}

  /** The verb in upper case; empty if there is none. */
  static String of(String sql) {
    boolean inWith = false;
    int depth = 0;
    for (int at = 0; at < sql.length(); ) {
      char first = sql.charAt(at);
      // Before the first word this is MySQL's comment. Later it may be an operator of PostgreSQL.
      int end = first == '#' && !inWith ? after(sql, "\n", at) : endOfToken(sql, at);
      if (Character.isLetter(first) && depth == 0) {
        String word = sql.substring(at, end).toUpperCase(Locale.ROOT);
        if (inWith ? MAIN.contains(word) : !word.equals("WITH")) {
          return word;
        }
        inWith = true;
      } else if (inWith) {
        depth += first == '(' ? 1 : first == ')' ? -1 : 0;
      }
      at = end;
    }
    return inWith ? "WITH" : "";
  }

  /** The words outside quotes and comments, in upper case. */
  static Set<String> words(String sql) {
    Set<String> words = new HashSet<>();
    for (int at = 0, end; at < sql.length(); at = end) {
      end = endOfToken(sql, at);
      if (Character.isLetter(sql.charAt(at))) {
        words.add(sql.substring(at, end).toUpperCase(Locale.ROOT));
      }
    }
    return words;
  }

  private static int endOfToken(String sql, int start) {
    char first = sql.charAt(start);
    if (sql.startsWith("--", start)) {
      return after(sql, "\n", start);
    }
    if (sql.startsWith("/*", start)) {
      return after(sql, "*/", start + 2);
    }
    if (first == '\'' || first == '"' || first == '`') {
      return after(sql, String.valueOf(first), start + 1);
    }
    int end = start + 1;
    while (Character.isJavaIdentifierStart(first)
        && end < sql.length()
        && Character.isJavaIdentifierPart(sql.charAt(end))) {
      end++;
    }
    return end;
  }

  private static int after(String sql, String closing, int from) {
    int at = sql.indexOf(closing, from);
    return at < 0 ? sql.length() : at + closing.length();
  }
}
