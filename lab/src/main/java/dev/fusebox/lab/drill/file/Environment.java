package dev.fusebox.lab.drill.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.lab.load.LoadRequest;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts environment variables into a file's values: {@code ${NAME}} or {@code ${NAME:-default}}. */
record Environment(Map<String, String> variables) {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$(\\$)?\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

  String text(YamlNode node) {
    return read(node, text -> text);
  }

  /** The value as the parser reads it once its variables are filled in. */
  <T> T read(YamlNode node, Function<String, T> parser) {
    return node.as(text -> parser.apply(fill(text, false)));
  }

  /** A URL. A variable that is the value of a query parameter is percent-encoded. */
  String url(YamlNode node) {
    return node.as(text -> fill(text.strip(), true));
  }

  /** A key, such as a target's name under {@code settings}. */
  String key(String key, YamlNode place) {
    try {
      return fill(key, false);
    } catch (IllegalArgumentException e) {
      throw place.error(String.valueOf(e.getMessage()));
    }
  }

  /** Text as it was written, with the names of its variables and none of their values. */
  static String shown(String text) {
    return VARIABLE.matcher(text).replaceAll("\\${$2}");
  }

  /** A URL fit for a report: its real host, and its path as it was written. */
  String shownUrl(YamlNode node) {
    URI address = LoadRequest.address(url(node).replaceAll("\\{\\{[^}]*}}", "1"));
    String path = shown(node.text().strip()).replaceFirst("^(?i:https?://)?[^/?#]*", "");
    String port = address.getPort() < 0 ? "" : ":" + address.getPort();
    return LoadRequest.withoutSecrets(
        address.getScheme() + "://" + address.getHost() + port + path);
  }

  private String fill(String text, boolean url) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found -> {
              if (found.group(1) != null) {
                return Matcher.quoteReplacement(found.group().substring(1));
              }
              String value = variables.get(found.group(2));
              if ((value == null || value.isEmpty()) && found.group(3) != null) {
                value = found.group(3);
              }
              if (value == null) {
                throw new IllegalArgumentException(
                    "the environment variable " + found.group(2) + " is not set");
              }
              boolean parameter =
                  url
                      && text.lastIndexOf('?', found.start()) >= 0
                      && text.charAt(found.start() - 1) == '=';
              return Matcher.quoteReplacement(parameter ? URLEncoder.encode(value, UTF_8) : value);
            });
  }
}
