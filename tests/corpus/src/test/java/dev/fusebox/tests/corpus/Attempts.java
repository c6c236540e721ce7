package dev.fusebox.tests.corpus;

import java.util.concurrent.Callable;

/** The retry loop that the blocking services share. */
final class Attempts {
  private Attempts() {}

  static <T> T upTo(int attempts, long pauseMillis, Callable<T> call) throws Exception {
    for (int attempt = 1; ; attempt++) {
      try {
        return call.call();
      } catch (Exception e) {
        if (attempt == attempts) {
          throw e;
        }
        Thread.sleep(pauseMillis);
      }
    }
  }
}
