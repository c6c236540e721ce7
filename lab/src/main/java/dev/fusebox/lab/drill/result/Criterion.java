package dev.fusebox.lab.drill.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a drill set out to prove, and how that went.
 *
 * @param id the same from run to run, such as {@code breaker.opens}
 * @param text the claim, with what was expected
 * @param measured what was seen
 * @param cause the likely cause of a failure or warning
 * @param check what to look at or change
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Criterion(
    String id,
    String text,
    Status status,
    String measured,
    @Nullable String cause,
    @Nullable String check) {

  /** How a criterion ended. Only a failure changes the verdict. */
  public enum Status {
    @JsonProperty("passed")
    PASSED,
    @JsonProperty("failed")
    FAILED,
    /** The guard does what its settings say, but that may not be what was wanted. */
    @JsonProperty("warning")
    WARNING,
    /** It does not apply here, or could not be seen from here. */
    @JsonProperty("skipped")
    SKIPPED;

    /** For people. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why a criterion probably failed, and what to do about it. */
  public record Diagnosis(String cause, String check) {}

  /** A claim that is yet to be judged. */
  public record Claim(String id, String text) {
    /** Passed if it holds, else failed with the diagnosis. */
    public Criterion judge(boolean holds, String measured, Supplier<Diagnosis> why) {
      return holds ? ended(Status.PASSED, measured) : explained(Status.FAILED, measured, why.get());
    }

    /** Passed if it holds, else a warning with the diagnosis. */
    public Criterion advise(boolean holds, String measured, Supplier<Diagnosis> why) {
      Criterion judged = judge(holds, measured, why);
      return holds ? judged : judged.as(Status.WARNING);
    }

    public Criterion skip(String reason) {
      return ended(Status.SKIPPED, reason);
    }

    private Criterion ended(Status status, String measured) {
      return new Criterion(id, text, status, measured, null, null);
    }

    private Criterion explained(Status status, String measured, Diagnosis why) {
      return new Criterion(id, text, status, measured, why.cause(), why.check());
    }
  }

  /** The same finding with another status. */
  public Criterion as(Status other) {
    return new Criterion(id, text, other, measured, cause, check);
  }
}
