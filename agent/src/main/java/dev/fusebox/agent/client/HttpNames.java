package dev.fusebox.agent.client;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Names the targets of HTTP requests, with {@code *} in place of the ids in their paths.
 *
 * <p>A segment is an id if it looks like one, or if too many different ones have been seen in its
 * place, as with user names. The names form a bounded tree, so a known path builds no new name.
 */
final class HttpNames {
  static final int MAX_SIBLINGS = 24;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_NODES = 5_000;
  private static final int MAX_WORD = 32;
  private static final String ID = "*";
  private static final Set<String> WORDS_WITH_DIGITS = Set.of("oauth2", "saml2", "s3", "ec2");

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

  private record Node(String name, Map<String, Node> children) {
    Node(String name) {
      this(name, new ConcurrentHashMap<>(2));
    }
  }

  private final Map<Origin, Node> origins = new ConcurrentHashMap<>();
  private final AtomicInteger nodes = new AtomicInteger();

  /** The path of a request target that may have a query or a fragment. */
  static String withoutQuery(String path) {
    int end = 0;
    while (end < path.length() && path.charAt(end) != '?' && path.charAt(end) != '#') {
      end++;
    }
    return end == 0 ? "/" : path.substring(0, end);
  }

  String name(String host, int port, String path) {
    Origin origin = new Origin(host, port);
    Node node = origins.get(origin);
    if (node == null) {
      node = add(origins, origin, "http:" + ClientCalls.address(host, port));
    }
    int from = path.startsWith("/") ? 1 : 0;
    for (int depth = 0; from <= path.length(); depth++) {
      int slash = path.indexOf('/', from);
      int to = slash < 0 || depth == MAX_DEPTH ? path.length() : slash;
      node = child(node, depth == MAX_DEPTH ? ID : segment(path, from, to));
      from = to + 1;
    }
    return node.name();
  }

  private Node child(Node parent, String segment) {
    Node child = parent.children().get(segment);
    if (child != null) {
      return child;
    }
    return parent.children().size() >= MAX_SIBLINGS && !segment.equals(ID)
        ? child(parent, ID)
        : add(parent.children(), segment, parent.name() + "/" + segment);
  }

  private <K> Node add(Map<K, Node> siblings, K key, String name) {
    Node node = new Node(name);
    if (nodes.get() < MAX_NODES && siblings.putIfAbsent(key, node) == null) {
      nodes.incrementAndGet();
    }
    return node;
  }

  private static String segment(String path, int from, int to) {
    int end = from;
    boolean digits = false;
    // What follows a semicolon is parameters, such as a session's id.
    for (; end < to && path.charAt(end) != ';'; end++) {
      char c = path.charAt(end);
      digits |= c >= '0' && c <= '9';
      if (c <= ' ' || c > '~' || "%@=:,+".indexOf(c) >= 0 || end - from >= MAX_WORD) {
        return ID;
      }
    }
    String word = path.substring(from, end);
    return digits && !isVersion(word) && !WORDS_WITH_DIGITS.contains(word) ? ID : word;
  }

  /** Such as v1, v2.1 or v1beta2. */
  private static boolean isVersion(String word) {
    return word.length() >= 2
        && word.charAt(0) == 'v'
        && Character.isDigit(word.charAt(1))
        && (word.length() <= 3
            || (word.length() <= 9
                && (word.charAt(2) == '.' || word.contains("alpha") || word.contains("beta"))));
  }
}
