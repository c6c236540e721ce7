package dev.fusebox.clients;

/**
 * What an application and its server can tell of one call.
 *
 * @param outcome the answer, or the name of the exception's class
 * @param received the requests that reached the server
 * @param next the outcome of the next call, once the trouble is over
 */
public record Observation(String outcome, long millis, int received, String next) {
  /** Allows for the scheduler, and is well under the shortest delay that is compared. */
  private static final long TOLERANCE_MILLIS = 150;

  public Observation withOutcome(String other) {
    return new Observation(other, millis, received, next);
  }

  public Observation withMillis(long other) {
    return new Observation(outcome, other, received, next);
  }

  public Observation withReceived(int other) {
    return new Observation(outcome, millis, other, next);
  }

  public boolean isLike(Observation other) {
    return equals(other.withMillis(millis)) && Math.abs(millis - other.millis) <= TOLERANCE_MILLIS;
  }
}
