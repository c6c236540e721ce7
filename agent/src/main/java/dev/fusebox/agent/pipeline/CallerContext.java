package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.scope.RequestScope;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/** What follows a call to another thread: its request, and its context class loader. */
final class CallerContext {
  private final @Nullable RequestScope request = RequestScope.current();
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

  void run(Runnable work) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    // Threads of the common pool may refuse to change theirs.
    boolean swaps = own != loader && !(thread instanceof ForkJoinWorkerThread);
    try (RequestScope forked = request == null ? null : request.fork()) {
      if (forked != null) {
        forked.open();
      }
      if (swaps) {
        thread.setContextClassLoader(loader);
      }
      work.run();
    } finally {
      if (swaps) {
        thread.setContextClassLoader(own);
      }
    }
  }
}
