package dev.fusebox.integrations.edge.api;

import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import org.jspecify.annotations.Nullable;

/** Turns the answers of {@code Fusebox.isActive()} and {@code isDegraded()} from false to true. */
public final class FuseboxHandlers implements Handlers {
  private static final Answer TRUE = Answer.returning(true);

  @Override
  public Handler handler(String role, Class<?> hooked) {
    boolean always = role.equals("active");
    // No lambda: applications ask at start-up, where linking the first one is slow.
    return new Handler() {
      @Override
      public @Nullable Exit enter(Object self, Object[] args) {
        InboundRequest request = InboundRequest.current();
        return always || (request != null && request.isDegraded()) ? TRUE : null;
      }
    };
  }
}
