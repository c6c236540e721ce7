package dev.fusebox.lab.drill.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The whole result of a drill. As JSON it is a stored format: fields may be added, never changed.
 *
 * @param kind {@code breaker}, {@code limiter}, {@code fallback}, {@code knee}, {@code overload} or
 *     {@code file}
 * @param startedAt an ISO-8601 instant
 * @param scenario what was done to what, in sentences
 * @param knee what a knee drill found; null for the other kinds
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DrillResult(
    int version,
    String kind,
    String name,
    Verdict verdict,
    String conclusion,
    String startedAt,
    double seconds,
    List<String> scenario,
    List<Criterion> criteria,
    List<Measurement> measurements,
    List<PhaseSummary> phases,
    DrillTimeline timeline,
    @Nullable Knee knee) {

  public static final int VERSION = 1;

  /** How a drill ended. */
  public enum Verdict {
    PASSED("passed", "Passed", 0),
    FAILED("failed", "Failed", 1),
    /** No verdict on the application: the drill did not do what it set out to do. */
    COULD_NOT_RUN("couldNotRun", "Could not run", 2);

    private final String key;
    private final String label;
    private final int exitStatus;

    Verdict(String key, String label, int exitStatus) {
      this.key = key;
      this.label = label;
      this.exitStatus = exitStatus;
    }

    /** The name in JSON. */
    @JsonValue
    public String key() {
      return key;
    }

    public String label() {
      return label;
    }

    public int exitStatus() {
      return exitStatus;
    }
  }

  /** The criteria that ended in this way. */
  public List<Criterion> criteria(Criterion.Status status) {
    return criteria.stream().filter(criterion -> criterion.status() == status).toList();
  }
}
