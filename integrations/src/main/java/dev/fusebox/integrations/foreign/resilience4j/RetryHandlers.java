package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.Outcome;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a retry decides after each attempt. A blocking retry returns to ask for another
 * attempt and throws to give up. An asynchronous one returns a pause, which is negative for none.
 */
public final class RetryHandlers implements Handlers {
  private final Guards<Retry> retries;
  private final Internals internals;

  public RetryHandlers(ForeignTargets targets, Internals internals) {
    this.internals = internals;
    retries =
        new Guards<>(
            targets,
            Role.RETRY,
            Retry.class,
            Retry::getName,
            retry -> new View(retry.getRetryConfig()));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("decorated")) {
      return retries::decorated;
    }
    VarHandle owner = internals.field(hooked, "this$0");
    VarHandle failures = internals.field(hooked, "numOfAttempts");
    return switch (role) {
      case "complete" ->
          (self, args) -> completed((Retry) owner.get(self), (AtomicInteger) failures.get(self));
      case "result" -> (self, args) -> afterResult(retries.use(owner.get(self)));
      default -> (self, args) -> afterError(retries.use(owner.get(self)), (Throwable) args[0]);
    };
  }

  /** A call whose every result was rejected completes too. */
  private @Nullable Exit completed(Retry retry, AtomicInteger failures) {
    boolean exhausted = failures.get() >= retry.getRetryConfig().getMaxAttempts();
    retries.use(retry).ended(exhausted ? Outcome.FAILED : Outcome.OK);
    return null;
  }

  private static Exit afterResult(ForeignGuard guard) {
    return (returned, thrown) -> {
      if (goesOn(returned, thrown)) {
        guard.retried();
      }
      return null;
    };
  }

  private static Exit afterError(ForeignGuard guard, Throwable error) {
    return (returned, thrown) -> {
      if (goesOn(returned, thrown)) {
        guard.retried();
      } else {
        guard.failed(error);
      }
      return null;
    };
  }

  private static boolean goesOn(@Nullable Object returned, @Nullable Throwable thrown) {
    return !ForeignGuard.saysNo(returned, thrown);
  }

  private record View(RetryConfig config) implements GuardView {
    @Override
    public List<String> sections() {
      return List.of("retry");
    }

    @Override
    public Map<String, String> foreignSettings() {
      ForeignSettings settings =
          new ForeignSettings().section("retry").put("attempts", config.getMaxAttempts());
      BiFunction<Integer, ?, Long> pause = config.getIntervalBiFunction();
      // The application's own function would need a result or an exception to judge.
      if (pause.getClass().getName().startsWith("io.github.resilience4j.")) {
        settings.put("backoff", Duration.ofMillis(pause.apply(1, null)));
      }
      return settings.values();
    }
  }
}
