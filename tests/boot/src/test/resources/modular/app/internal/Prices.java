package app.internal;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;

public final class Prices {
  @RateLimited("1/d")
  @Fallback("estimate")
  public String price() {
    return "exact";
  }

  private String estimate(RateLimitedException cause) {
    return "estimate";
  }
}
