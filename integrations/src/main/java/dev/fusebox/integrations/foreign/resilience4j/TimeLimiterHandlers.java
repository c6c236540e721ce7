package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import io.github.resilience4j.timelimiter.TimeLimiter;
import java.util.List;
import java.util.Map;

/** Counts what a time limiter is told of each call. */
public final class TimeLimiterHandlers implements Handlers {
  private final Guards<TimeLimiter> limiters;

  public TimeLimiterHandlers(ForeignTargets targets) {
    limiters =
        new Guards<>(
            targets, Role.TIME_LIMITER, TimeLimiter.class, TimeLimiter::getName, View::new);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      // Spring Cloud's reactive breaker takes a time limiter's duration, and applies it itself.
      case "config" ->
          (self, args) -> {
            limiters.show(self);
            return null;
          };
      case "success" ->
          (self, args) -> {
            limiters.use(self).ended(Outcome.OK);
            return null;
          };
      case "error" ->
          (self, args) -> {
            if (args[0] instanceof Throwable thrown) {
              limiters.use(self).failed(thrown);
            }
            return null;
          };
      default -> limiters::decorated;
    };
  }

  private record View(TimeLimiter guard) implements GuardView {
    @Override
    public List<String> sections() {
      return List.of("timeout");
    }

    @Override
    public Map<String, String> foreignSettings() {
      return new ForeignSettings()
          .section("timeout")
          .put("value", guard.getTimeLimiterConfig().getTimeoutDuration())
          .values();
    }
  }
}
