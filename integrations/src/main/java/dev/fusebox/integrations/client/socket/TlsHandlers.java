package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/** Shows a traced write's bytes to its trace before TLS encrypts them. */
public final class TlsHandlers implements Handlers {
  /** A client may write the body after its call's scope has closed. */
  private final Attachments<Object, HttpWrite> writes = new Attachments<>();

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (stream, args) -> {
      ClientCall call = HeldHeaders.any() ? ClientCall.current() : null;
      HttpWrite content = call == null ? null : call.tracedWrite();
      if (content != null) {
        writes.put(stream, content);
      }
      content = writes.size() == 0 ? null : writes.get(stream);
      if (content != null && !SocketHandlers.show(content, stream, args)) {
        writes.remove(stream);
      }
      return null;
    };
  }
}
