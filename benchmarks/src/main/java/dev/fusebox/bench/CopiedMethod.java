package dev.fusebox.bench;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import java.util.function.LongUnaryOperator;

/** The class of which {@link ThousandMethods} makes its copies. */
public class CopiedMethod implements LongUnaryOperator {
  @Override
  @RateLimited(Work.RATE)
  @CircuitBreaker
  @Fallback("fallback")
  public long applyAsLong(long input) {
    return Work.body(input);
  }

  long fallback() {
    return Work.FALLBACK;
  }
}
