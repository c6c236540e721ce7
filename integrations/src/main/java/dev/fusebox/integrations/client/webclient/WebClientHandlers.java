package dev.fusebox.integrations.client.webclient;

import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.trace.Trace;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.net.URI;
import java.util.Objects;

/** The hook on the method behind {@code retrieve} and {@code exchangeToMono}. */
public final class WebClientHandlers implements Handlers {
  private final Internals internals;

  public WebClientHandlers(Internals internals) {
    this.internals = internals;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    VarHandle method = internals.field(hooked, "httpMethod");
    VarHandle uri = internals.field(hooked, "uri");
    return (self, args) -> {
      Trace trace = MarkedRequest.currentTrace();
      if (trace != null && uri.get(self) instanceof URI address) {
        trace.requestBuilt(
            String.valueOf((Object) method.get(self)), Objects.toString(address.getRawPath(), ""));
      }
      return null;
    };
  }
}
