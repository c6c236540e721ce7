package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/** Marks where HttpCore writes a request, after any handshake and check of the connection. */
public final class CoreHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return ClientCall.sendingHandler();
  }
}
