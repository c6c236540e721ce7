package dev.fusebox.clients;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.clients.Scenario.Connection;
import java.util.concurrent.Semaphore;

/** Runs one scenario on a new subject, with a real misbehaviour or with its fault. */
public final class Trial {
  private static final long IDLE_MILLIS = 2_100;

  /** How long a client may take to notice that a server has closed its connection. */
  private static final long SETTLE_MILLIS = 50;

  /** Trials mostly wait, so they run together; but not so many that they time each other. */
  private static final Semaphore TURNS = new Semaphore(8, true);

  private Trial() {}

  public static Observation run(FidelitySuite suite, Scenario scenario, boolean injected)
      throws Exception {
    TURNS.acquire();
    try (Subject subject = suite.open(scenario.tls(), scenario.timeout())) {
      subject.prepareFor(scenario.trouble());
      if (scenario.connection() != Connection.COLD) {
        subject.call();
      }
      if (scenario.connection() == Connection.IDLE) {
        TURNS.release();
        Thread.sleep(IDLE_MILLIS);
        TURNS.acquire();
      }
      int before = subject.received();
      AutoCloseable trouble;
      if (injected) {
        trouble = Agent.inject(scenario.trouble().fault(subject.target(), suite.status()));
      } else {
        subject.misbehave(scenario.trouble().real());
        trouble = subject::recover;
      }
      Thread.sleep(SETTLE_MILLIS);
      String outcome;
      long millis;
      try (trouble) {
        long start = System.nanoTime();
        outcome = outcomeOf(subject);
        millis = NANOSECONDS.toMillis(System.nanoTime() - start);
      }
      int received = subject.received() - before;
      return new Observation(outcome, millis, received, outcomeOf(subject));
    } finally {
      TURNS.release();
    }
  }

  private static String outcomeOf(Subject subject) {
    try {
      return subject.call();
    } catch (Exception e) {
      return e.getClass().getName();
    }
  }
}
