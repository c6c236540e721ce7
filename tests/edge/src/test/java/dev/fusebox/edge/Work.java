package dev.fusebox.edge;

import dev.fusebox.BulkheadFullException;
import dev.fusebox.CircuitOpenException;
import dev.fusebox.Fallback;
import dev.fusebox.Fusebox;
import dev.fusebox.Observed;
import dev.fusebox.RateLimited;
import dev.fusebox.SwitchedOffException;
import dev.fusebox.Timeout;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** What every test server does, by the last word of the path. */
public final class Work {
  /** The exception that each server has a handler for, which answers with {@link #OWN_PAGE}. */
  public static final Class<SwitchedOffException> NAMED = SwitchedOffException.class;

  public static final String OWN_PAGE = "back soon";
  public static final String CATCH_ALL = "something went wrong";

  private Work() {}

  public static String perform(String path) {
    return switch (path.substring(path.lastIndexOf('/') + 1)) {
      case "limited" -> limited() + limited();
      case "slow" -> slow();
      case "degraded" -> failing() + " " + Fusebox.isDegraded();
      case "open" -> throw new CircuitOpenException("secret", Duration.ofMillis(2_001), false);
      case "wrapped" -> throw new CompletionException(full());
      case "translated" -> throw new IllegalStateException(full());
      case "named" -> throw new SwitchedOffException("secret", Duration.ZERO, false);
      default -> observed() + " " + Fusebox.isDegraded();
    };
  }

  /** Fails, and falls back, some time after the request's own thread has left. */
  @Fallback("laterSpare")
  public static CompletableFuture<String> later() {
    return CompletableFuture.supplyAsync(
        () -> {
          throw new IllegalStateException("down");
        },
        CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS));
  }

  static CompletableFuture<String> laterSpare() {
    return CompletableFuture.completedFuture("spare");
  }

  /** The futures that {@link #never} has handed out, which only a test completes. */
  static final BlockingQueue<CompletableFuture<String>> UNANSWERED = new LinkedBlockingQueue<>();

  public static CompletableFuture<String> never() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    UNANSWERED.add(answer);
    return answer;
  }

  public static CompletableFuture<String> refusedLater() {
    return CompletableFuture.supplyAsync(() -> perform("open"));
  }

  private static BulkheadFullException full() {
    return new BulkheadFullException("secret", Duration.ZERO, false);
  }

  @RateLimited("1/h")
  static String limited() {
    return "fine";
  }

  @Timeout("10ms")
  static String slow() {
    try {
      Thread.sleep(60_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "late";
  }

  @Fallback("spare")
  static String failing() {
    throw new IllegalStateException("down");
  }

  static String spare() {
    return "spare";
  }

  @Observed
  static String observed() {
    return "fine";
  }
}
