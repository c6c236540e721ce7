package dev.fusebox.core.tester.trace;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a call asks of its dependency, with none of its values.
 *
 * @param verb the HTTP method, SQL verb or Redis command; empty for other protocols
 * @param statement the start of the SQL, up to its first value
 * @param shape tells apart the statements that have one verb
 * @param transaction the connection, if the call is part of a transaction
 */
public record Operation(
    String verb,
    @Nullable String statement,
    int shape,
    Effect effect,
    @Nullable Object transaction) {
  private static final Set<String> HTTP_WRITES = Set.of("POST", "PUT", "PATCH", "DELETE");

  /** What a call does to the dependency's data. */
  public enum Effect {
    NONE,
    /** A write whose headers and body the client's hook passes on, to be searched for a key. */
    HTTP_WRITE,
    WRITE,
    /** A write that does no harm when it is repeated. */
    UPSERT
  }

  public static Operation http(String method) {
    String verb = method.toUpperCase(Locale.ROOT);
    return new Operation(
        verb, null, 0, HTTP_WRITES.contains(verb) ? Effect.HTTP_WRITE : Effect.NONE, null);
  }

  /** A call that is not judged as a write. */
  public static Operation named(String verb) {
    return new Operation(verb, null, 0, Effect.NONE, null);
  }

  String signature(String target) {
    return target + " " + verb + (shape == 0 ? "" : " " + Integer.toHexString(shape));
  }
}
