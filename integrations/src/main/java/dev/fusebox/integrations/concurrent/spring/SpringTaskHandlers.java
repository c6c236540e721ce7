package dev.fusebox.integrations.concurrent.spring;

import dev.fusebox.integrations.concurrent.ThreadHandlers;
import dev.fusebox.integrations.concurrent.ThreadPoolHandlers;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;

/**
 * Lends the JDK's handlers to Spring's hooks. This package is loaded again beside each copy of
 * Spring, so the waiting contexts must be kept outside it.
 */
public final class SpringTaskHandlers implements Handlers {
  @Override
  public Handler handler(String role, Class<?> hooked) {
    return role.equals("perTask")
        ? new ThreadHandlers().handler(role, hooked)
        : new ThreadPoolHandlers().handler(role, hooked);
  }
}
