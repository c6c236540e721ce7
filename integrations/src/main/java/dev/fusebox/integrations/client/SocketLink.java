package dev.fusebox.integrations.client;

import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Links one connection of a blocking client to the socket beneath it, which the client keeps to
 * itself. The client's hook wraps a method that uses the socket, and the socket's hook completes
 * the link. A linked socket is cut as soon as its dependency is taken down.
 */
public final class SocketLink {
  private final class Linking extends Scope {
    SocketLink link() {
      return SocketLink.this;
    }
  }

  private final Target target;
  private volatile @Nullable Runnable cutter;

  public SocketLink(Target target) {
    this.target = target;
  }

  /** The link that waits for the socket which this thread is using. */
  public static @Nullable SocketLink wanted() {
    Linking linking = Scope.find(Linking.class);
    return linking == null ? null : linking.link();
  }

  public Target target() {
    return target;
  }

  public boolean isLinked() {
    return cutter != null;
  }

  /** Wraps what a handler is about to return, so that the hooked method's socket gets linked. */
  public Exit during(Exit exit) {
    if (isLinked() || exit instanceof Answer) {
      return exit;
    }
    Linking linking = new Linking();
    linking.open();
    return (returned, thrown) -> {
      linking.close();
      return exit.exit(returned, thrown);
    };
  }

  /** Gives the way to cut the socket; null when the connection has given that socket up. */
  public void link(@Nullable Runnable cutter) {
    this.cutter = cutter;
  }

  /** Ends the socket's connection, as a server that goes away does. */
  public void cut() {
    Runnable linked = cutter;
    if (linked != null) {
      linked.run();
    }
  }
}
