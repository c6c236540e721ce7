package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.tester.trace.Operation;
import java.sql.Connection;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes a statement for a trace, with none of its values. */
final class SqlOperation {
  private static final int MAX_SHOWN = 80;
  private static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE");
  private static final Set<String> UPSERTS = Set.of("MERGE", "REPLACE", "UPSERT");

  /** Each of these makes an INSERT skip or replace a row that is there already. */
  private static final Set<String> UPSERT_WORDS =
      Set.of("CONFLICT", "DUPLICATE", "IGNORE", "EXISTS", "REPLACE");

  private static final Pattern COMMENTS = Pattern.compile("^(?s:\\s|/\\*.*?\\*/|--[^\\n]*)*+");

  /** Whatever may begin a value or a comment, in any dialect. */
  private static final Pattern VALUE = Pattern.compile("['\"$#]|--|/\\*|\\b\\d");

  private SqlOperation() {}

  /** A statement whose text is unknown is not judged as a write. */
  static Operation of(@Nullable String sql, Connection connection) {
    Object transaction = Sessions.isInTransaction(connection) ? connection : null;
    if (sql == null) {
      return new Operation("", null, 0, Operation.Effect.NONE, transaction);
    }
    String verb = SqlVerb.of(sql);
    Set<String> words = SqlVerb.words(sql);
    return new Operation(verb, start(sql), words.hashCode(), effect(verb, words), transaction);
  }

  private static Operation.Effect effect(String verb, Set<String> words) {
    if (!WRITES.contains(verb)) {
      return UPSERTS.contains(verb) ? Operation.Effect.UPSERT : Operation.Effect.NONE;
    }
    boolean keyed =
        words.stream().anyMatch(word -> UPSERT_WORDS.contains(word) || word.contains("IDEMPOTEN"));
    return keyed && verb.equals("INSERT") ? Operation.Effect.UPSERT : Operation.Effect.WRITE;
  }

  private static String start(String sql) {
    String text = VALUE.split(COMMENTS.matcher(sql).replaceFirst(""), 2)[0];
    text = text.replaceAll("\\s+", " ").strip();
    return text.substring(0, Math.min(text.length(), MAX_SHOWN));
  }
}
