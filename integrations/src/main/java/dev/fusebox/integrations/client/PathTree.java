package dev.fusebox.integrations.client;

import dev.fusebox.core.target.Target;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Names the paths of HTTP requests, with {@code *} in place of their ids.
 *
 * <p>A segment is an id if it looks like one, or if too many different ones have been seen in its
 * place, as with user names. The names form a bounded tree, so a known path builds no name and
 * looks up no target.
 */
public final class PathTree {
  static final int MAX_SIBLINGS = 24;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_NODES = 5_000;
  private static final int MAX_WORD = 32;
  private static final String ID = "*";
  private static final Set<String> WORDS_WITH_DIGITS = Set.of("oauth2", "saml2", "s3", "ec2");

  /** One path, or the root that paths are added to. */
  public static final class Node {
    private final String segment;
    private final String name;

    /** Few, and compared in place, so that following a known path copies no text. */
    private volatile Node[] children = {};

    /** Set by the owner of the tree, once a request that ends here has a target. */
    public volatile @Nullable Target target;

    /** A root. The name of each path beneath it starts with its own. */
    public Node(String name) {
      this("", name);
    }

    private Node(String segment, String name) {
      this.segment = segment;
      this.name = name;
    }

    public String name() {
      return name;
    }

    private @Nullable Node child(String text, int from, int to) {
      for (Node child : children) {
        if (child.segment.length() == to - from && text.startsWith(child.segment, from)) {
          return child;
        }
      }
      return null;
    }
  }

  private final AtomicInteger nodes = new AtomicInteger();

  /** The path in a path or a whole URL, which may have a query but no fragment. */
  public static String path(String uri) {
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

  /** Counts one more node, and returns false if the tree has no room to keep it. */
  boolean reserve() {
    return nodes.get() < MAX_NODES && nodes.incrementAndGet() <= MAX_NODES;
  }

  /** The node of a request, given as for {@link #path}. It is added if it is new. */
  public Node add(Node root, String uri) {
    return find(root, uri, true);
  }

  /** As {@link #add}, but a new node is not kept, so it takes no place from later paths. */
  public Node peek(Node root, String uri) {
    return find(root, uri, false);
  }

  private Node find(Node root, String uri, boolean keep) {
    int end = pathEnd(uri);
    int start = pathStart(uri, end);
    int from = uri.startsWith("/", start) ? start + 1 : start;
    Node node = root;
    for (int depth = 0; from <= end; depth++) {
      if (depth == MAX_DEPTH) {
        return child(node, ID, keep);
      }
      int to = segmentEnd(uri, from, end);
      Node known = node.child(uri, from, to);
      node = known != null ? known : child(node, segment(uri, from, to), keep);
      from = to + 1;
    }
    return node;
  }

  private Node child(Node parent, String segment, boolean keep) {
    Node child = parent.child(segment, 0, segment.length());
    if (child != null) {
      return child;
    }
    if (parent.children.length >= MAX_SIBLINGS && !segment.equals(ID)) {
      return child(parent, ID, keep);
    }
    child = new Node(segment, parent.name + "/" + segment);
    return keep && nodes.get() < MAX_NODES ? adopt(parent, child) : child;
  }

  private synchronized Node adopt(Node parent, Node child) {
    Node first = parent.child(child.segment, 0, child.segment.length());
    if (first != null) {
      return first;
    }
    if (reserve()) {
      Node[] more = Arrays.copyOf(parent.children, parent.children.length + 1);
      more[more.length - 1] = child;
      parent.children = more;
    }
    return child;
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
