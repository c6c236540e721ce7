package dev.fusebox.integrations.client;

import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Names the targets of HTTP requests by their origin and their {@linkplain PathTree path}. */
final class HttpNames {
  /** Stands for the port of a service, which has none of its own. */
  private static final int BALANCED = -1;

  private record Origin(String host, int port) {
    // Spelt out, because linking a record's own costs the first call tens of milliseconds.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Origin that && port == that.port && host.equals(that.host);
    }

    @Override
    public int hashCode() {
      return host.hashCode() * 31 + port;
    }
  }

  private final Map<Origin, PathTree.Node> origins = new ConcurrentHashMap<>();
  private final PathTree paths = new PathTree();
  private final Targets targets;

  HttpNames(Targets targets) {
    this.targets = targets;
  }

  /**
   * The target of a request.
   *
   * @param uri a path or a whole URL, with or without its query, and with no fragment
   */
  Target target(String host, int port, String uri) {
    PathTree.Node node = paths.add(origin(new Origin(host, port)), uri);
    Target target = node.target;
    if (target == null) {
      target = port == BALANCED ? targets.balanced(node.name()) : targets.client(node.name());
      node.target = target;
    }
    return target;
  }

  /** The target of a request to a service behind a load balancer. */
  Target balanced(String service, String uri) {
    return target(service, BALANCED, uri);
  }

  private PathTree.Node origin(Origin origin) {
    PathTree.Node node = origins.get(origin);
    if (node == null) {
      String server =
          origin.port() == BALANCED
              ? origin.host()
              : ClientCalls.address(origin.host(), origin.port());
      node = new PathTree.Node("http:" + server);
      if (paths.reserve()) {
        origins.putIfAbsent(origin, node);
      }
    }
    return node;
  }
}
