package app.internal;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.Timeout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public final class Prices {
  @RateLimited("1/d")
  @Fallback("estimate")
  @Timeout("1m")
  public String price() throws IOException {
    // Opening a resource under a timeout runs the JDK's hooks, which must not need java.sql.
    Files.newDirectoryStream(Path.of(".")).close();
    return "exact";
  }

  private String estimate(RateLimitedException cause) {
    return "estimate";
  }
}
