package dev.fusebox.core.tester.trace;

import java.util.List;
import java.util.stream.IntStream;

/** An HTTP request that the application has built, and that will be sent from another stack. */
record BuiltRequest(String method, String path, List<String> lines) {
  /** Whether a call could be this request. A target's name has {@code *} in place of each id. */
  boolean matches(String target, Operation operation) {
    int slash = target.indexOf('/');
    if (slash < 0 || !method.equals(operation.verb())) {
      return false;
    }
    String[] named = target.substring(slash).split("/", -1);
    String[] own = path.split("/", -1);
    return named.length == own.length
        && IntStream.range(0, own.length)
            .allMatch(i -> named[i].equals("*") || named[i].equals(own[i]));
  }
}
