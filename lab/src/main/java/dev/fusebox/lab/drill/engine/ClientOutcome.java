package dev.fusebox.lab.drill.engine;

import dev.fusebox.control.Outcome;
import dev.fusebox.lab.load.LoadResult;
import java.util.Arrays;

/** How a request ended, as far as its client can tell. */
public enum ClientOutcome {
  /** A status below 400. */
  NORMAL("normal"),
  /** The same, from a fallback or a stale value. */
  DEGRADED("degraded"),
  /** 429 or 503, or an error that {@link #HEADER} calls a refusal. */
  REFUSED("refused"),
  /** 504. */
  TIMED_OUT("timed out"),
  /** Any other status. */
  ERROR("error"),
  /** No response at all. */
  UNANSWERED("unanswered");

  /** The response header in which the agent names an outcome. */
  public static final String HEADER = "Fusebox-Outcome";

  private final String label;

  ClientOutcome(String label) {
    this.label = label;
  }

  /** Reads an answer by its status and {@link #HEADER}. */
  public static ClientOutcome of(LoadResult answer) {
    int status = answer.status();
    String outcome = answer.header(HEADER);
    if (status == 0) {
      return UNANSWERED;
    }
    if (status < 400) {
      return outcome == null ? NORMAL : DEGRADED;
    }
    if (status == 504 || Outcome.TIMED_OUT.key().equals(outcome)) {
      return TIMED_OUT;
    }
    boolean named =
        Arrays.stream(Outcome.values()).anyMatch(o -> o.isRefusal() && o.key().equals(outcome));
    return named || status == 429 || status == 503 ? REFUSED : ERROR;
  }

  @Override
  public String toString() {
    return label;
  }
}
