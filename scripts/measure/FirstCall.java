import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;

/** Makes one guarded call and halts, so that the process's time is the time to that call. */
public final class FirstCall {
  public static void main(String[] args) {
    Runtime.getRuntime().halt(call() == Integer.parseInt(args[0]) ? 0 : 1);
  }

  /** Answers 1 when it is guarded, and 0 when it is not. */
  private static int call() {
    guarded();
    return guarded();
  }

  @RateLimited("1/d")
  @CircuitBreaker
  @Fallback("refused")
  static int guarded() {
    return 0;
  }

  static int refused() {
    return 1;
  }
}
