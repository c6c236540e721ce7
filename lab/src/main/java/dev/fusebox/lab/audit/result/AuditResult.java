package dev.fusebox.lab.audit.result;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that an audit found. Its JSON is this record.
 *
 * @param findings those that were not accepted, the most harmful first
 * @param notes what the reader must know of the audit as a whole
 */
public record AuditResult(
    int version,
    Verdict verdict,
    String conclusion,
    String startedAt,
    double seconds,
    Duration patience,
    List<Finding> findings,
    List<Finding> accepted,
    List<Request> requests,
    List<String> notes) {
  public static final int VERSION = 1;

  /** How the audit ended. */
  public enum Verdict {
    NO_FINDINGS,
    FINDINGS,
    COULD_NOT_RUN,
    RUNNING;

    public int exitStatus() {
      return this == NO_FINDINGS ? 0 : this == FINDINGS ? 1 : 2;
    }
  }

  /**
   * One row of the matrix.
   *
   * @param shown its method and URL, with no secret
   * @param problem why it could not be audited at all; null if it could
   * @param notJudged a sentence for each experiment that gave no verdict
   */
  public record Request(
      String name,
      String shown,
      @Nullable String problem,
      int timesSent,
      List<Dependency> dependencies,
      List<String> notJudged) {}

  /**
   * One cell of the matrix.
   *
   * @param calls how many the request makes when nothing fails
   */
  public record Dependency(String name, int calls, Role role, List<Trial> trials) {}

  /** What a dependency is to a request. */
  public enum Role {
    /** The request fails when it does. */
    REQUIRED,
    OPTIONAL,
    /** The request does not wait for it. */
    BACKGROUND,
    UNKNOWN
  }

  /**
   * What the user saw in one experiment.
   *
   * @param fault {@code lost-reply}, {@code error}, {@code 503}, {@code hang} or {@code drip}
   * @param status 0 if no answer came
   * @param degraded whether the answer was a success, but not the clean run's
   */
  public record Trial(String fault, String call, int status, boolean degraded, double millis) {}
}
