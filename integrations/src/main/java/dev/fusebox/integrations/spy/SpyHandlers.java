package dev.fusebox.integrations.spy;

import dev.fusebox.core.invoke.Reentry;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/**
 * Hides the agent's own calls from an inline spy. To run a body later or on another thread, the
 * agent calls its method again, and the spy's code at the top of that method would record a second
 * call. The hooked methods return what answers a call, and null tells them to run the real method.
 */
public final class SpyHandlers implements Handlers {
  private static final Answer RUN_THE_REAL_METHOD = Answer.returning(null);

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> Reentry.isUnderWay() ? RUN_THE_REAL_METHOD : null;
  }
}
