package dev.fusebox.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a target is: a route that the application serves, a dependency that it calls, another
 * library's guards, or a method. Patterns, faults and drills read all that they know of a kind from
 * here. The dependencies are listed with the most remote first.
 */
public enum TargetKind {
  ROUTE(Trait.STATUS, Trait.METHOD_AND_PATH),
  HTTP(Trait.HOST, Trait.CONNECTION, Trait.STATUS, Trait.METHOD_AND_PATH, Trait.REPLY_BODY),
  GRPC(Trait.CONNECTION, Trait.STATUS, Trait.GRPC_CODE),
  JDBC(Trait.HOST, Trait.CONNECTION, Trait.SQL_VERB),
  REDIS(Trait.HOST, Trait.CONNECTION, Trait.COMMAND),
  KAFKA(Trait.CONNECTION, Trait.COMMAND, Trait.CONSUMER),
  TCP(Trait.HOST, Trait.CONNECTION),
  RESILIENCE4J(Trait.FOREIGN),
  SENTINEL(Trait.FOREIGN),
  METHOD(Trait.RESULT);

  /** Something that the targets of some kinds have, and that a pattern or a fault may need. */
  public enum Trait {
    /** The name starts with a host, whose letter case does not matter. */
    HOST,
    /** Calls go over a connection that can be reset. */
    CONNECTION,
    /** A call is answered with a status. */
    STATUS,
    /** The status may be a gRPC code. */
    GRPC_CODE,
    /** A call has an HTTP method and a path. */
    METHOD_AND_PATH,
    /** The application reads a reply's body after its head has come. */
    REPLY_BODY,
    /** A call has an SQL verb. */
    SQL_VERB,
    /** A call has a command. */
    COMMAND,
    /** The application also consumes records from it, and handling one is a request. */
    CONSUMER,
    /** A call returns a value. Only a method's does. */
    RESULT,
    /** The target is another library's guards, which Fusebox only reads. */
    FOREIGN;

    /** The targets that have it, for a message: {@code a target that starts with jdbc:}. */
    public String targets() {
      if (METHOD.has(this)) {
        return "a method";
      }
      List<String> prefixes = new ArrayList<>();
      for (TargetKind kind : ALL) {
        if (kind.has(this)) {
          prefixes.add(kind.prefix);
        }
      }
      String last = prefixes.remove(prefixes.size() - 1);
      return "a target that starts with "
          + (prefixes.isEmpty() ? last : String.join(", ", prefixes) + " or " + last);
    }
  }

  private static final List<TargetKind> ALL = List.of(values());

  private final String prefix;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes an immutable list.
  private final List<Trait> traits;

  TargetKind(Trait... traits) {
    this.prefix = name().equals("METHOD") ? "" : name().toLowerCase(Locale.ROOT) + ":";
    this.traits = List.of(traits);
  }

  /** The kind that a target's name or pattern shows by its prefix. */
  public static TargetKind of(String name) {
    for (TargetKind kind : ALL) {
      if (name.regionMatches(true, 0, kind.prefix, 0, kind.prefix.length())) {
        return kind;
      }
    }
    return METHOD;
  }

  /** What the names of this kind start with, such as {@code http:}. A method's is empty. */
  public String prefix() {
    return prefix;
  }

  /**
   * The part of a dependency's name that says who answers: all of it but an HTTP path or an RPC.
   */
  public String host(String name) {
    int slash = name.indexOf('/');
    return slash >= 0 && (this == HTTP || this == GRPC) ? name.substring(0, slash) : name;
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether the application calls targets of this kind through a client. */
  public boolean isDependency() {
    return this != ROUTE && this != METHOD && !has(Trait.FOREIGN);
  }

  /**
   * Whether a hook puts its calls through guards. A topic has none, since its sends, deliveries and
   * commits would share them, and a refusal of one would hold up the others.
   */
  public boolean hasGate() {
    return this == ROUTE || (isDependency() && this != KAFKA);
  }

  /**
   * Refuses a change to another library's guards.
   *
   * @param change what was asked for, such as {@code a fault} or a setting's key
   * @param instead what to do in its place
   */
  public static void refuseIfForeign(String pattern, String change, String instead) {
    if (of(pattern).has(Trait.FOREIGN)) {
      throw new IllegalArgumentException(
          change
              + " cannot work on "
              + pattern
              + ", since Fusebox only reads another library's guards; "
              + instead);
    }
  }
}
