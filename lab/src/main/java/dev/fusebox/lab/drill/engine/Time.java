package dev.fusebox.lab.drill.engine;

import java.util.concurrent.TimeUnit;

/** A drill's clock, which tests replace. */
public interface Time {
  Time SYSTEM =
      new Time() {
        @Override
        public long now() {
          return System.nanoTime();
        }

        @Override
        public void sleep(long nanos) throws InterruptedException {
          TimeUnit.NANOSECONDS.sleep(nanos);
        }
      };

  /** Monotonic nanoseconds. */
  long now();

  void sleep(long nanos) throws InterruptedException;
}
