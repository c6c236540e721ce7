package dev.fusebox.agent.weave.check;

import dev.fusebox.agent.settings.GuardSettings;

/** What makes a bulkhead unusable. */
public final class BulkheadCheck {
  private BulkheadCheck() {}

  public static void check(GuardSettings guard, Interceptors around, boolean isSynchronized) {
    var unused = guard.bulkhead();
    if (!guard.usesThreadPool()) {
      return;
    }
    if (isSynchronized) {
      throw new IllegalArgumentException(
          "isolation: a pool's thread could never enter a synchronized method while its caller"
              + " waits there; use SEMAPHORE, or synchronize inside the body");
    }
    String transaction = around.writingTransaction();
    if (transaction != null) {
      throw new IllegalArgumentException(
          "isolation: a pool's thread is outside the transaction of "
              + transaction
              + ", so its writes would never be rolled back; use SEMAPHORE, or move the bulkhead"
              + " to a caller outside the transaction");
    }
  }
}
