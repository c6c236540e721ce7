package dev.fusebox.integrations.client.jdbc;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import org.jspecify.annotations.Nullable;

/**
 * A method in which a driver or a pool talks to the database for its own ends: to set a connection
 * up, to check it, or to get ready for the application's statement. What it sends is not counted,
 * and does not use up a fault that is meant for the application's statement.
 */
public class Housekeeping extends Scope implements Exit {
  /** The call whose fault must wait for the first request after this method. */
  private @Nullable ClientCall postponed;

  public final Exit begin() {
    ClientCall call = ClientCall.current();
    if (call != null && call.takeReplyHold() != null) {
      postponed = call;
    }
    open();
    return this;
  }

  @Override
  public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
    close();
    if (postponed != null) {
      postponed.sending();
    }
    return null;
  }
}
