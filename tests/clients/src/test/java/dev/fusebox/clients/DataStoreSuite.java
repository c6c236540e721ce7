package dev.fusebox.clients;

/** What a blocking client of a database or of Redis passes. Their protocols have no status. */
public interface DataStoreSuite extends FidelitySuite {
  @Override
  default boolean covers(Scenario scenario) {
    return scenario.trouble() != Trouble.STATUS;
  }

  /**
   * A server that is really busy does not answer the farewell of TLS either, so a client that
   * closes its socket after a timeout waits that long again. Under a fault it does not.
   */
  @Override
  default Observation expected(Scenario scenario, Observation real) {
    return scenario.tls() && scenario.trouble() == Trouble.TOO_SLOW
        ? real.withMillis(Math.min(real.millis(), scenario.timeout().toMillis()))
        : real;
  }
}
