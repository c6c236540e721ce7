package dev.fusebox.integrations.client;

import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Names the targets of HTTP requests, with {@code *} in place of the ids in their paths.
 *
 * <p>A segment is an id if it looks like one, or if too many different ones have been seen in its
 * place, as with user names. The names form a bounded tree, so a known path builds no name and
 * looks up no target.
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

  private static final class Node {
    final String segment;
    final String name;

    /** Few, and compared in place, so that following a known path copies no text. */
    volatile Node[] children = {};

    /** Made at the first request that ends here. */
    volatile @Nullable Target target;

    Node(String segment, String name) {
      this.segment = segment;
      this.name = name;
    }

    @Nullable Node child(String text, int from, int to) {
      for (Node child : children) {
        if (child.segment.length() == to - from && text.startsWith(child.segment, from)) {
          return child;
        }
      }
      return null;
    }
  }

  private final Map<Origin, Node> origins = new ConcurrentHashMap<>();
  private final AtomicInteger nodes = new AtomicInteger();

  private final Targets targets;

  HttpNames(Targets targets) {
    this.targets = targets;
  }

  /** The path of a request, given as for {@link #target}. */
  static String path(String uri) {
    int end = pathEnd(uri);
    int start = pathStart(uri, end);
    return start == end ? "/" : uri.substring(start, end);
  }

  private static int pathStart(String uri, int end) {
    int scheme = uri.startsWith("/") ? -1 : uri.indexOf("://");
    return scheme < 0 || scheme >= end ? 0 : segmentEnd(uri, scheme + 3, end);
  }

  private static int pathEnd(String uri) {
    int query = uri.indexOf('?');
    return query < 0 ? uri.length() : query;
  }

  private static int segmentEnd(String uri, int from, int end) {
    for (int at = from; at < end; at++) {
      if (uri.charAt(at) == '/') {
        return at;
      }
      if (at - from > MAX_WORD) {
        // This is far faster over a long id, but cannot be kept out of a long query.
        int slash = uri.indexOf('/', at);
        return slash < 0 ? end : Math.min(slash, end);
      }
    }
    return end;
  }

  /**
   * The target of a request.
   *
   * @param uri a path or a whole URL, with or without its query, and with no fragment
   */
  Target target(String host, int port, String uri) {
    Node node = find(origin(new Origin(host, port)), uri);
    Target target = node.target;
    if (target == null) {
      target = targets.client(node.name);
      node.target = target;
    }
    return target;
  }

  private Node find(Node origin, String uri) {
    int end = pathEnd(uri);
    int start = pathStart(uri, end);
    int from = uri.startsWith("/", start) ? start + 1 : start;
    Node node = origin;
    for (int depth = 0; from <= end; depth++) {
      if (depth == MAX_DEPTH) {
        return child(node, ID);
      }
      int to = segmentEnd(uri, from, end);
      Node known = node.child(uri, from, to);
      node = known != null ? known : child(node, segment(uri, from, to));
      from = to + 1;
    }
    return node;
  }

  private Node origin(Origin origin) {
    Node node = origins.get(origin);
    if (node == null) {
      node = new Node("", "http:" + ClientCalls.address(origin.host(), origin.port()));
      if (nodes.get() < MAX_NODES && origins.putIfAbsent(origin, node) == null) {
        nodes.incrementAndGet();
      }
    }
    return node;
  }

  private Node child(Node parent, String segment) {
    Node child = parent.child(segment, 0, segment.length());
    if (child != null) {
      return child;
    }
    if (parent.children.length >= MAX_SIBLINGS && !segment.equals(ID)) {
      return child(parent, ID);
    }
    child = new Node(segment, parent.name + "/" + segment);
    if (nodes.get() < MAX_NODES) {
      adopt(parent, child);
    }
    return child;
  }

  private synchronized void adopt(Node parent, Node child) {
    if (parent.child(child.segment, 0, child.segment.length()) == null) {
      Node[] more = Arrays.copyOf(parent.children, parent.children.length + 1);
      more[more.length - 1] = child;
      parent.children = more;
      nodes.incrementAndGet();
    }
  }

  private static String segment(String path, int from, int to) {
    int end = from;
    boolean digits = false;
    // What follows a semicolon is parameters, such as a session's id.
    for (; end < to && path.charAt(end) != ';'; end++) {
      char c = path.charAt(end);
      digits |= c >= '0' && c <= '9';
      boolean odd = c <= ' ' || c > '~' || (c < 'A' && "%@=:,+#".indexOf(c) >= 0);
      if (odd || (digits && end == from) || end - from >= MAX_WORD) {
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
