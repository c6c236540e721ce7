package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.LimiterStats;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.util.List;
import java.util.Map;

/** Counts a rate limiter's permits and refusals. */
public final class LimiterHandlers implements Handlers {
  private final Guards<RateLimiter> limiters;

  public LimiterHandlers(ForeignTargets targets) {
    limiters =
        new Guards<>(
            targets,
            Role.LIMITER,
            RateLimiter.class,
            RateLimiter::getName,
            limiter -> new View(limiter.getRateLimiterConfig()));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "permit" -> limiters::permit;
      case "refusal" -> (self, args) -> limiters.refusal(args[0]);
      default -> limiters::decorated;
    };
  }

  private record View(RateLimiterConfig config) implements GuardView {
    private static final String ALGORITHM = "FIXED_WINDOW";

    private String rate() {
      return ForeignSettings.rate(config.getLimitForPeriod(), config.getLimitRefreshPeriod());
    }

    @Override
    public List<String> sections() {
      return List.of("rateLimited");
    }

    @Override
    public List<LimiterStats> limiters(long now) {
      return ForeignSettings.limiter(rate(), ALGORITHM);
    }

    @Override
    public Map<String, String> foreignSettings() {
      return new ForeignSettings()
          .section("rateLimited")
          .put("value", rate())
          .put("algorithm", ALGORITHM)
          .put("maxWait", config.getTimeoutDuration())
          .values();
    }
  }
}
