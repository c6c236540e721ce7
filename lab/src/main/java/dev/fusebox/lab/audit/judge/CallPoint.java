package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TracedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * A call to break. Of the calls that a request makes in a loop, there is one for the first, the
 * second and the last.
 *
 * @param call as it was in a clean run
 */
public record CallPoint(TracedCall call, Position position) {
  /** A call's place among those with its signature. */
  public enum Position {
    FIRST,
    SECOND,
    LAST
  }

  /** The points of the calls that both runs made, in the order of the calls. */
  public static List<CallPoint> in(Run one, Run other) {
    Map<String, Integer> seen = new HashMap<>();
    List<CallPoint> points = new ArrayList<>();
    for (TracedCall call : other.calls()) {
      int nth = seen.merge(call.signature(), 1, Integer::sum);
      int count = Math.min(one.count(call.signature()), other.count(call.signature()));
      if (nth <= count && (nth <= 2 || nth == count)) {
        points.add(
            new CallPoint(
                call, nth == 1 ? Position.FIRST : nth == 2 ? Position.SECOND : Position.LAST));
      }
    }
    return points;
  }

  public String signature() {
    return call.signature();
  }

  /** Its number in a run. A loop may have grown since the point was chosen. */
  public int nth(Run run) {
    return switch (position) {
      case FIRST -> 1;
      case SECOND -> 2;
      case LAST -> Math.max(1, run.count(signature()));
    };
  }

  /** What a call asks of its dependency: the start of its SQL, or else its verb. */
  public static String operation(TracedCall call) {
    return Objects.requireNonNullElse(call.statement(), call.verb());
  }

  /** A call, for a sentence. */
  public static String describe(TracedCall call) {
    return (call.verb() + " " + call.target()).strip();
  }

  @Override
  public String toString() {
    String place =
        position == Position.FIRST ? "" : "the " + position.name().toLowerCase(Locale.ROOT) + " ";
    return place + describe(call);
  }
}
