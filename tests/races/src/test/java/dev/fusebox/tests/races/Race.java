package dev.fusebox.tests.races;

import org.jetbrains.lincheck.Lincheck;

/** Runs a scenario under Lincheck's model checker, which switches threads at each shared access. */
final class Race {
  /** A deeper search: {@code -Dinterleavings=100000}. */
  private static final int INTERLEAVINGS = Integer.getInteger("interleavings", 150);

  private Race() {}

  static void explore(Runnable scenario) {
    Lincheck.runConcurrentTest(INTERLEAVINGS, scenario);
  }

  /** Runs the first part on this thread and each other on its own, and waits for them all. */
  static void together(Runnable... parts) {
    Thread[] others = new Thread[parts.length - 1];
    for (int i = 0; i < others.length; i++) {
      others[i] = new Thread(parts[i + 1]);
      others[i].start();
    }
    parts[0].run();
    try {
      for (Thread other : others) {
        other.join();
      }
    } catch (InterruptedException e) {
      throw new AssertionError("an interrupt outlived its call", e);
    }
  }
}
