package dev.fusebox.agent.client.jdbc;

import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Exit;
import dev.fusebox.agent.scope.Scope;
import org.jspecify.annotations.Nullable;

/**
 * A method in which a driver runs statements of its own, as when a pool checks a connection. They
 * are not counted, and must not use up the faults that are meant for the application's.
 */
class Housekeeping extends Scope implements Exit {
  final Exit begin() {
    open();
    return this;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    close();
    return null;
  }
}
