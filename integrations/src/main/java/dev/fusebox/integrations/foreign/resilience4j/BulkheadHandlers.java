package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.BulkheadStats;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.internal.FixedThreadPoolBulkhead;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;

/** Counts the permits and refusals of both kinds of bulkhead. */
public final class BulkheadHandlers implements Handlers {
  private final Guards<Bulkhead> semaphores;
  private final Guards<ThreadPoolBulkhead> pools;

  public BulkheadHandlers(ForeignTargets targets, Internals internals)
      throws ReflectiveOperationException {
    // Release 1.7's metrics do not tell how many of a pool's threads are busy.
    VarHandle executor = internals.field(FixedThreadPoolBulkhead.class, "executorService");
    semaphores =
        new Guards<>(targets, Role.BULKHEAD, Bulkhead.class, Bulkhead::getName, SemaphoreView::new);
    pools =
        new Guards<>(
            targets,
            Role.THREAD_POOL,
            ThreadPoolBulkhead.class,
            ThreadPoolBulkhead::getName,
            pool -> new PoolView(pool, (ThreadPoolExecutor) executor.get(pool)));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "permit" -> semaphores::permit;
      case "submit" -> this::submit;
      case "refusal" ->
          (self, args) -> (args[0] instanceof Bulkhead ? semaphores : pools).refusal(args[0]);
      default -> semaphores::decorated;
    };
  }

  /** The task takes the sampled call along to the pool's thread. */
  private Exit submit(Object pool, Object[] args) {
    Exit counting = pools.permit(pool, args);
    Exit sampled = pools.decorated(pool, args);
    if (sampled == null) {
      return counting;
    }
    return (returned, thrown) -> {
      sampled.exit(returned, thrown);
      return counting.exit(returned, thrown);
    };
  }

  private record SemaphoreView(Bulkhead guard) implements GuardView {
    @Override
    public List<String> sections() {
      return List.of("bulkhead");
    }

    @Override
    public BulkheadStats bulkhead() {
      int size = guard.getMetrics().getMaxAllowedConcurrentCalls();
      int inUse = Math.max(0, size - guard.getMetrics().getAvailableConcurrentCalls());
      return new BulkheadStats(size, inUse, 0);
    }

    @Override
    public Map<String, String> foreignSettings() {
      return new ForeignSettings()
          .section("bulkhead")
          .put("value", guard.getBulkheadConfig().getMaxConcurrentCalls())
          .put("maxWait", guard.getBulkheadConfig().getMaxWaitDuration())
          .values();
    }
  }

  private record PoolView(ThreadPoolBulkhead guard, ThreadPoolExecutor pool) implements GuardView {
    @Override
    public List<String> sections() {
      return List.of("bulkhead");
    }

    @Override
    public BulkheadStats bulkhead() {
      return new BulkheadStats(
          pool.getMaximumPoolSize(), pool.getActiveCount(), pool.getQueue().size());
    }

    @Override
    public Map<String, String> foreignSettings() {
      return new ForeignSettings()
          .section("bulkhead")
          .put("value", pool.getMaximumPoolSize())
          .put("isolation", "THREAD")
          .put("queue", guard.getBulkheadConfig().getQueueCapacity())
          .values();
    }
  }
}
