package dev.fusebox.tests.corpus;

import java.time.Duration;

/** What every service of the corpus is told, and the limits that its sound cases keep to. */
final class Surroundings {
  /** The URL of the HTTP dependency, which answers any path. */
  static final String PARTNER = System.getProperty("partner", "");

  /** The JDBC URL of PostgreSQL. */
  static final String DATABASE = System.getProperty("database", "");

  /** The address of the Kafka broker. */
  static final String BROKER = System.getProperty("broker", "");

  /** Well within the audit's patience, and well above a call's time on a busy machine. */
  static final Duration TIMEOUT = Duration.ofSeconds(2);

  static final Duration PATIENCE = Duration.ofSeconds(6);

  private Surroundings() {}

  static void announce(int port) {
    System.out.println("listening on " + port);
  }
}
