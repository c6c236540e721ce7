package dev.fusebox.agent.client.apache4;

import dev.fusebox.agent.client.ClientCall;
import dev.fusebox.agent.hook.Handler;
import dev.fusebox.agent.hook.Handlers;

/** Marks where HttpCore writes a request, after any handshake and check of the connection. */
public final class CoreHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return ClientCall.sendingHandler();
  }
}
