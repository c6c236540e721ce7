package dev.fusebox.integrations.edge;

import java.util.concurrent.Executor;

/** A {@link RouteCall} on a server that never blocks. It runs tasks on its own event loop. */
public interface EventLoopCall extends Executor {
  /**
   * Copies the response's headers before the handler runs. A timeout answers with the copy, since
   * the handler may then be changing the originals on another thread.
   */
  void keepHeaders();
}
