package dev.fusebox.cli.options;

import dev.fusebox.control.remote.RemoteInstance;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.util.HexFormat;

/** A port that is bound for a dashboard, with the URL and the token by which it is reached. */
public record DashboardPort(ServerSocketChannel channel, String url, String token) {
  private static final int USUAL = 7070;
  private static final int TRIES = 100;
  private static final int BACKLOG = 128;
  private static final int TOKEN_BYTES = 24;

  /** Binds the port that the options ask for. The exception's message is fit for users. */
  public static DashboardPort open(Options options) throws IOException {
    InetAddress host = options.host() != null ? options.host() : InetAddress.getLoopbackAddress();
    ServerSocketChannel channel =
        host instanceof Inet6Address || host.isAnyLocalAddress()
            ? ServerSocketChannel.open()
            : ServerSocketChannel.open(StandardProtocolFamily.INET);
    try {
      bind(channel, host, options.port());
    } catch (IOException e) {
      channel.close();
      String port = options.port() > 0 ? "port " + options.port() : "any port";
      throw new IOException(
          "cannot listen on " + port + " of " + host.getHostAddress() + ": " + e.getMessage(), e);
    }
    InetAddress reachable = host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host;
    String address = reachable.getHostAddress();
    String url =
        "http://"
            + (reachable instanceof Inet6Address ? "[" + address + "]" : address)
            + ":"
            + ((InetSocketAddress) channel.getLocalAddress()).getPort();
    return new DashboardPort(
        channel, url, options.token() != null ? options.token() : randomToken());
  }

  /** The page's address with the token, for a terminal and never for a log. */
  public String link() {
    return new RemoteInstance(url, token).link();
  }

  @Override
  public String toString() {
    return url;
  }

  private static void bind(ServerSocketChannel channel, InetAddress host, int port)
      throws IOException {
    if (port != Options.USUAL_PORT) {
      channel.bind(new InetSocketAddress(host, port), BACKLOG);
      return;
    }
    for (int next = USUAL; next < USUAL + TRIES; next++) {
      try {
        channel.bind(new InetSocketAddress(host, next), BACKLOG);
        return;
      } catch (BindException taken) {
        // Another agent has it, most likely.
      }
    }
    channel.bind(new InetSocketAddress(host, 0), BACKLOG);
  }

  private static String randomToken() {
    byte[] bytes = new byte[TOKEN_BYTES];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
