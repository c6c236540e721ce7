package dev.fusebox.lab.audit.input;

import dev.fusebox.lab.load.LoadRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request to audit.
 *
 * @param shown its method and URL as a report gives them, with no secret
 */
public record AuditRequest(LoadRequest request, String shown) {
  /** The most requests of one audit. */
  public static final int MAX_REQUESTS = 1_000;

  private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");

  /** A request that is named by its method and path. With no method it is a GET or a POST. */
  public static AuditRequest of(
      String url, @Nullable String method, Map<String, String> headers, @Nullable String body) {
    String verb = LoadRequest.method(method, body);
    String path = url.strip().replaceFirst("^(?i:https?://)[^/?#]*", "").replaceFirst("[?#].*", "");
    String name = verb + " " + (path.isEmpty() ? "/" : path);
    var request = new LoadRequest(name, verb, List.of(url.strip()), headers, body, 1);
    return new AuditRequest(request, request.toString());
  }

  /** The same requests, with a number after each name that is taken already. */
  public static List<AuditRequest> withDistinctNames(List<AuditRequest> requests) {
    Set<String> taken = new HashSet<>();
    List<AuditRequest> named = new ArrayList<>();
    for (AuditRequest each : requests) {
      String name = each.name();
      for (int number = 2; !taken.add(name); number++) {
        name = each.name() + " (" + number + ")";
      }
      LoadRequest old = each.request;
      named.add(
          new AuditRequest(
              new LoadRequest(name, old.method(), old.urls(), old.headers(), old.body(), 1),
              each.shown));
    }
    return named;
  }

  public String name() {
    return request.name();
  }

  /** Whether its method says that it changes something. */
  public boolean writes() {
    return !READS.contains(request.method());
  }
}
