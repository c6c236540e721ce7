package dev.fusebox.integrations.edge.httpservlet;

import dev.fusebox.integrations.edge.Frameworks;
import dev.fusebox.integrations.edge.PathVariables;
import dev.fusebox.integrations.edge.RouteCall;
import dev.fusebox.integrations.edge.servlet.Exchange;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/** Names a request by its path once it has passed the filters, unless a framework will name it. */
public final class HttpServletHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> {
      if (Frameworks.own(self) || !(RouteCall.serving() instanceof Exchange exchange)) {
        return null;
      }
      exchange.byDecodedPath();
      return exchange.admitOrAnswer(PathVariables.NONE, null);
    };
  }
}
