package dev.fusebox.integrations.edge;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.PathTree;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds the targets of the requests that this service answers. A server's handlers ask for it in
 * their constructor, and pass it to each {@link RouteCall}. Finding a known route builds no name.
 */
public final class Routes {
  private static final List<String> METHODS =
      List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "CONNECT");

  /** A client may invent methods, so all the others share this name. */
  private static final String OTHER_METHOD = "OTHER";

  /** A prefix may hold a tenant's name, so there may be no end of templates. */
  private static final int MAX_CACHED = 2 * Targets.MAX_ROUTES;

  final Targets targets;
  final Gates gates;
  final Timer timer;
  final PathTree paths = new PathTree();

  private final Map<String, OfMethod> byMethod = new HashMap<>();
  private final OfMethod otherMethods = new OfMethod(OTHER_METHOD);
  private final Map<String, Target> byId = new ConcurrentHashMap<>();

  public Routes(Targets targets, Gates gates, Timer timer) {
    this.gates = gates;
    this.targets = targets;
    this.timer = timer;
    for (String method : METHODS) {
      byMethod.put(method, new OfMethod(method));
    }
  }

  /** The routes of one HTTP method. */
  static final class OfMethod {
    /** The root of those that are named by their path. */
    final PathTree.Node root;

    private final Map<String, Map<String, PathTree.Node>> byPrefix = new ConcurrentHashMap<>();

    private OfMethod(String method) {
      root = new PathTree.Node(TargetKind.ROUTE.prefix() + method + " ");
    }

    PathTree.Node template(String prefix, String template) {
      Map<String, PathTree.Node> templates = byPrefix.get(prefix);
      PathTree.Node known = templates == null ? null : templates.get(template);
      return known != null ? known : add(prefix, template);
    }

    private int cached;

    private synchronized PathTree.Node add(String prefix, String template) {
      PathTree.Node node = new PathTree.Node(root.name() + join(prefix, template));
      if (cached < MAX_CACHED) {
        cached++;
        byPrefix.computeIfAbsent(prefix, key -> new ConcurrentHashMap<>()).put(template, node);
      }
      return node;
    }
  }

  OfMethod of(String method) {
    return byMethod.getOrDefault(method, otherMethods);
  }

  Target byId(String id) {
    Target known = byId.get(id);
    if (known == null) {
      known = targets.route(TargetKind.ROUTE.prefix() + id);
      if (byId.size() < MAX_CACHED) {
        byId.put(id, known);
      }
    }
    return known;
  }

  /** Joins two parts of a path, either of which may be empty or lack its first slash. */
  public static String join(String prefix, String rest) {
    String start = prefix.isEmpty() || prefix.startsWith("/") ? prefix : "/" + prefix;
    if (rest.isEmpty()) {
      return start.isEmpty() ? "/" : start;
    }
    String base = start.endsWith("/") ? start.substring(0, start.length() - 1) : start;
    return rest.startsWith("/") ? base + rest : base + "/" + rest;
  }
}
