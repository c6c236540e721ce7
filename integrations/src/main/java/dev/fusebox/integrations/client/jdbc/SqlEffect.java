package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.scope.OutboundRequest.Effect;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a statement does, which decides whether it may be sent as clean-up after a deadline. */
final class SqlEffect {
  /** The verbs that change or undo the state of a session. */
  private static final Set<String> SESSION =
      Set.of("SET", "RESET", "DISCARD", "UNLOCK", "UNLISTEN", "DEALLOCATE", "CLOSE", "USE");

  private static final Set<String> READS =
      Set.of("SELECT", "SHOW", "VALUES", "ROLLBACK", "RELEASE");

  private static final Set<String> CREATES =
      Set.of("", "REPLACE", "UPSERT", "MERGE", "COPY", "LOAD", "CREATE", "NOTIFY", "END");

  private SqlEffect() {}

  /** A statement whose text is unknown counts as the worst. */
  static Effect of(@Nullable String sql) {
    String verb = sql == null ? "" : SqlVerb.of(sql);
    // A write may also stand in a common table expression, or after a semicolon.
    Set<String> words = sql == null ? Set.of() : SqlVerb.words(sql);
    if (CREATES.contains(verb) || words.contains("INSERT") || words.contains("COMMIT")) {
      return Effect.CREATE;
    }
    boolean reads = READS.contains(verb) || SESSION.contains(verb);
    return reads && !words.contains("UPDATE") && !words.contains("DELETE")
        ? Effect.READ
        : Effect.WRITE;
  }

  static boolean changesSession(@Nullable String sql) {
    return sql != null && SESSION.contains(SqlVerb.of(sql));
  }
}
