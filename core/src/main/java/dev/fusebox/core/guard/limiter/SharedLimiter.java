package dev.fusebox.core.guard.limiter;

import dev.fusebox.core.kind.GuardState;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A rate limit that several instances draw on. Parameters and answers are those of {@link
 * Limiter#acquire}. Permits are never given back.
 */
public interface SharedLimiter extends GuardState {
  /** Where shared limiters come from. */
  interface Source {
    /** The limiter of this name in every instance, or null if this instance must act alone. */
    @Nullable SharedLimiter limiter(String name, LimiterSettings settings);
  }

  /** The answer when this instance cannot decide alone. */
  long ASK = Long.MIN_VALUE;

  /** Decides from what this instance already knows, or answers {@link #ASK}. It never blocks. */
  long tryAcquire(@Nullable Object key, long cost, int reservePercent, long now);

  /**
   * Decides after an {@link #ASK}, without blocking. The future never fails, and completes within
   * the deadline on a thread that must not be kept or given to the application.
   */
  CompletableFuture<Long> ask(@Nullable Object key, long cost, int reservePercent);

  /**
   * Decides after an {@link #ASK}, blocking for no longer than the deadline. An interrupt stays
   * pending.
   */
  long askAndWait(@Nullable Object key, long cost, int reservePercent);

  /** Changes the settings. What has been spent stays spent. */
  void update(LimiterSettings settings, long now);

  /** Forgets what this instance knows. What the instances have spent together stays spent. */
  @Override
  void reset(long now);

  /** Forgets idle keys. Call it about once a second. */
  @Override
  void sweep(long now);

  /** The keys that this instance keeps anything for. */
  int keys();

  /** As {@link Limiter#overflowed}, during outages. */
  long overflowed();
}
