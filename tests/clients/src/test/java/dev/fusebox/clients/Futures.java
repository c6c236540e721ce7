package dev.fusebox.clients;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Lets the suites use an asynchronous client as they use a blocking one. */
public final class Futures {
  private Futures() {}

  /** The result, or else the client's own exception. */
  public static <T> T get(Future<T> future) throws Exception {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
