package dev.fusebox.core.gate;

import dev.fusebox.control.text.Names;
import dev.fusebox.core.guard.key.Keys;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of a request that a route's {@code per} names. Requests that lack it share one key.
 *
 * @param name of the header or the path variable
 */
record RequestKey(Part part, String name) {
  private static final Pattern PER =
      Pattern.compile("(?i)ip|(header|path)\\.([\\w!#$%&'*+.^`|~-]+)");

  enum Part {
    IP,
    HEADER,
    PATH
  }

  static RequestKey parse(String per) {
    Matcher parts = PER.matcher(per);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "per: "
              + Names.quote(per)
              + " is no part of a request; write ip, header.NAME or path.NAME");
    }
    return parts.group(1) == null
        ? new RequestKey(Part.IP, "")
        : new RequestKey(Names.constant(parts.group(1), Part.class), parts.group(2));
  }

  /** Refuses a path variable that the route's template lacks. */
  void checkOn(String route) {
    if (part == Part.PATH
        && !Pattern.compile(
                "\\{\\*?\\s*" + Pattern.quote(name) + "\\s*[:}]|<" + Pattern.quote(name) + ">")
            .matcher(route)
            .find()) {
      throw new IllegalArgumentException(
          "per: the route has no path variable "
              + Names.quote(name)
              + "; name one that is in braces");
    }
  }

  @Nullable String read(CallSource request) {
    return switch (part) {
      case IP -> request.peerAddress();
      case PATH -> request.pathVariable(name);
      case HEADER -> {
        // A header may be a credential, so neither memory nor Redis gets its value.
        String value = request.header(name);
        yield value == null ? null : Keys.digest(value);
      }
    };
  }
}
