package dev.fusebox.control;

/** A count of calls for each {@link Outcome}. */
public record Outcomes(
    long ok,
    long failed,
    long timedOut,
    long limited,
    long open,
    long full,
    long shed,
    long off,
    long ignored,
    long cancelled) {
  public static final Outcomes NONE = new Outcomes(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  /** From counts indexed by {@link Outcome#ordinal}. */
  public static Outcomes of(long[] counts) {
    return new Outcomes(
        counts[0], counts[1], counts[2], counts[3], counts[4], counts[5], counts[6], counts[7],
        counts[8], counts[9]);
  }

  /** The count for one outcome. */
  public long get(Outcome outcome) {
    return switch (outcome) {
      case OK -> ok;
      case FAILED -> failed;
      case TIMED_OUT -> timedOut;
      case LIMITED -> limited;
      case OPEN -> open;
      case FULL -> full;
      case SHED -> shed;
      case OFF -> off;
      case IGNORED -> ignored;
      case CANCELLED -> cancelled;
    };
  }

  /** All calls. */
  public long total() {
    return ok + failed + timedOut + refused() + ignored + cancelled;
  }

  /** The calls that a guard refused. */
  public long refused() {
    return limited + open + full + shed + off;
  }

  /** The sum, as of two instances. */
  public Outcomes plus(Outcomes other) {
    return add(other, 1);
  }

  /** What was counted since an earlier reading. */
  public Outcomes minus(Outcomes earlier) {
    return add(earlier, -1);
  }

  private Outcomes add(Outcomes other, int sign) {
    return new Outcomes(
        ok + sign * other.ok,
        failed + sign * other.failed,
        timedOut + sign * other.timedOut,
        limited + sign * other.limited,
        open + sign * other.open,
        full + sign * other.full,
        shed + sign * other.shed,
        off + sign * other.off,
        ignored + sign * other.ignored,
        cancelled + sign * other.cancelled);
  }
}
