package dev.fusebox.integrations.edge;

import dev.fusebox.core.gate.Gate;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.PathTree;
import org.jspecify.annotations.Nullable;

/**
 * The route that a request has been matched to.
 *
 * <p>A path or a catch-all template does not show that the application has such a route, since a
 * scanner can ask for anything. So it gets a row only once the application has answered a request
 * for it with something other than a 4xx.
 */
final class RouteMatch {
  static final RouteMatch NONE = new RouteMatch(null, null, false, null);

  /** The route's row, if it has one yet. */
  final @Nullable Target target;

  private final PathTree.@Nullable Node node;
  private final boolean catchAll;

  /** The request's path, if that is what names the route. */
  private final @Nullable String path;

  private RouteMatch(
      @Nullable Target target,
      PathTree.@Nullable Node node,
      boolean catchAll,
      @Nullable String path) {
    this.target = target;
    this.node = node;
    this.catchAll = catchAll;
    this.path = path;
  }

  static RouteMatch ofTemplate(Routes routes, String method, String prefix, String template) {
    PathTree.Node node = routes.of(method).template(prefix, template);
    boolean catchAll = template.endsWith("*");
    if (node.target == null && !catchAll) {
      node.target = routes.targets.route(node.name());
    }
    return new RouteMatch(node.target, node, catchAll, null);
  }

  static RouteMatch ofId(Routes routes, String id) {
    return new RouteMatch(routes.byId(id), null, false, null);
  }

  static RouteMatch ofPath(Routes routes, String method, String path) {
    PathTree.Node node = routes.paths.peek(routes.of(method).root, path);
    return new RouteMatch(node.target, node, false, path);
  }

  @Nullable Gate gate(Routes routes) {
    if (target != null) {
      return routes.gates.of(target);
    }
    return node == null ? null : routes.gates.ofUnlisted(node.name());
  }

  /** The target whose faults the request meets. */
  @Nullable Target faultPoint(Routes routes) {
    return target != null || node == null ? target : routes.targets.unlistedRoute(node.name());
  }

  /** The row that counts the request, given the application's own status or 0 for none. */
  Target row(Routes routes, String method, int status) {
    boolean notFound = catchAll && (status == 404 || status == 405);
    if (target != null && !notFound) {
      return target;
    }
    if (node == null || status / 100 == 4) {
      return routes.targets.unmatchedRoute();
    }
    PathTree.Node kept = path == null ? node : routes.paths.add(routes.of(method).root, path);
    Target row = routes.targets.route(kept.name());
    kept.target = row;
    return row;
  }

  /** The row that counts a request which never reached the application. */
  Target rowOfRefusal(Routes routes) {
    return target != null ? target : routes.targets.unmatchedRoute();
  }
}
