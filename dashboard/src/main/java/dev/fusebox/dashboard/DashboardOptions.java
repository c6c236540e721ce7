package dev.fusebox.dashboard;

import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Where a dashboard listens, and who may use it.
 *
 * @param channel already bound; the dashboard closes it
 * @param token the secret that every API call needs
 * @param readToken a second secret that can only read
 */
public record DashboardOptions(
    ServerSocketChannel channel, String token, @Nullable String readToken) {
  public DashboardOptions {
    if (token.isBlank() || (readToken != null && readToken.isBlank())) {
      throw new IllegalArgumentException("a token must not be empty");
    }
    if (token.equals(readToken)) {
      throw new IllegalArgumentException(
          "readToken must differ from token, or it could make changes");
    }
  }

  /** Keeps the tokens out of logs. */
  @Override
  public String toString() {
    return "DashboardOptions[" + channel + "]";
  }
}
