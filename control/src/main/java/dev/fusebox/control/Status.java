package dev.fusebox.control;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who an instance is, and what is wrong with it.
 *
 * @param name the application's main class or jar
 * @param version the agent's version
 * @param startedAt when the agent started; another value means that its counts began again
 * @param notHooked a sentence for each library in use that the hooks do not fit; unlike a problem,
 *     it raises no alert
 * @param stopAlls how often stop-all has been used; a drill ends when this rises
 * @param members a fleet's members; empty for one agent
 */
public record Status(
    long pid,
    String name,
    String version,
    long startedAt,
    boolean faultsAllowed,
    List<Problem> problems,
    List<String> notHooked,
    Redis redis,
    long stopAlls,
    List<Member> members) {

  /** A member of a fleet may be of a version that does not send {@code notHooked}. */
  public Status {
    notHooked = Objects.requireNonNullElse(notHooked, List.of());
  }

  /**
   * Something that does not work as its author meant.
   *
   * @param subject the method, file or library concerned
   * @param message the cause and the fix
   */
  public record Problem(Kind kind, String subject, String message) {
    /** Where a problem lies. */
    public enum Kind {
      ANNOTATION,
      CONFIG,
      HOOK,
      REDIS,
      AGENT
    }
  }

  /**
   * How shared limits are being enforced.
   *
   * @param address where Redis is, with no credentials; null if none is configured
   * @param instances the instances last seen in Redis
   * @param error the last error, if it still applies
   */
  public record Redis(Mode mode, @Nullable String address, int instances, @Nullable String error) {
    public static final Redis NONE = new Redis(Mode.NONE, null, 1, null);

    /** Who decides a shared limit. */
    public enum Mode {
      /** No Redis is configured, so each instance applies the whole limit by itself. */
      NONE,
      /** Redis decides. */
      SHARED,
      /** Redis is slow or gone, so each instance holds itself to its share. */
      LOCAL_SHARE
    }
  }

  /**
   * One agent of a fleet.
   *
   * @param id its host and port
   * @param status what it last said, or null if it has never answered
   * @param error why it does not answer, or null if it does
   * @param restarts how often the fleet has seen it start again
   * @param missed how it differs from what was asked for through this fleet, a phrase for each
   *     change
   */
  public record Member(
      String id,
      @Nullable Status status,
      @Nullable String error,
      int restarts,
      List<String> missed) {}
}
