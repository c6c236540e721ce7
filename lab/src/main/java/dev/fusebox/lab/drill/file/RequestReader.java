package dev.fusebox.lab.drill.file;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.text.Names;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.load.LoadRequest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the {@code requests} of a drill file. */
public final class RequestReader {
  static final List<String> KEYS =
      List.of("name", "url", "urls", "method", "headers", "body", "weight");
  private static final int MAX_REQUESTS = 100;

  /**
   * A request and how a report shows it.
   *
   * @param shown with no value from the environment but the host
   */
  public record Named(LoadRequest request, String shown) {}

  private final Environment environment;

  RequestReader(Environment environment) {
    this.environment = environment;
  }

  /** Reads the same list in another kind of file, which may hold up to {@code most}. */
  public static List<Named> read(YamlNode list, Map<String, String> variables, int most) {
    return List.copyOf(new RequestReader(new Environment(variables)).read(list, most).values());
  }

  Map<String, Named> read(YamlNode list) {
    return read(list, MAX_REQUESTS);
  }

  private Map<String, Named> read(YamlNode list, int most) {
    List<YamlNode> nodes = list.oneOrMany();
    if (nodes.size() > most) {
      throw list.error("more than " + most + " requests");
    }
    Map<String, Named> requests = new LinkedHashMap<>();
    for (YamlNode node : nodes) {
      String name =
          node.allowOnly(KEYS)
              .get("name")
              .map(value -> value.text().strip())
              .orElse("request " + (requests.size() + 1));
      if (requests.keySet().stream()
          .anyMatch(other -> Names.canonical(other).equals(Names.canonical(name)))) {
        throw node.error("two requests are named " + Names.quote(name));
      }
      requests.put(name, request(name, node));
    }
    return requests;
  }

  /** The name among these that was typed. */
  static String known(YamlNode place, String typed, Collection<String> names) {
    return names.stream()
        .filter(name -> Names.canonical(name).equals(Names.canonical(typed)))
        .findFirst()
        .orElseThrow(
            () ->
                place.error(
                    "no request "
                        + Names.quote(typed)
                        + " is sent here; "
                        + Names.hint(typed, names)));
  }

  private Named request(String name, YamlNode node) {
    if (node.get("url").isPresent() && node.get("urls").isPresent()) {
      throw node.error("give url or urls, not both");
    }
    List<YamlNode> urls = node.get("urls").orElseGet(() -> node.require("url")).oneOrMany();
    List<String> addresses = urls.stream().map(environment::url).toList();
    Map<String, String> headers = new LinkedHashMap<>();
    node.get("headers")
        .ifPresent(
            all ->
                all.entries()
                    .forEach(
                        (key, value) -> headers.put(key.strip(), environment.text(value).strip())));
    String body = node.get("body").map(this::body).orElse(null);
    String method =
        LoadRequest.method(node.get("method").map(environment::text).orElse(null), body);
    int weight = node.get("weight").map(value -> value.asInt(1, 1_000_000)).orElse(1);
    try {
      LoadRequest request = new LoadRequest(name, method, addresses, headers, body, weight);
      return new Named(
          request, method + " " + urls.stream().map(environment::shownUrl).collect(joining(", ")));
    } catch (IllegalArgumentException e) {
      throw node.error(String.valueOf(e.getMessage()));
    }
  }

  private String body(YamlNode node) {
    if (!node.isScalar()) {
      throw node.error("a body is text; put JSON in single quotes");
    }
    return environment.text(node);
  }
}
