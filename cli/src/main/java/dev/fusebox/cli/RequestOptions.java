package dev.fusebox.cli;

import dev.fusebox.lab.load.LoadRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe the request of {@code --url}, as curl's do. */
final class RequestOptions {
  @Option(
      names = {"-X", "--method"},
      paramLabel = "METHOD",
      order = 2,
      description = "GET, or POST if there is a body.")
  private @Nullable String method;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      order = 3,
      description = "A request header. Repeatable.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = {"-d", "--body"},
      paramLabel = "TEXT",
      order = 4,
      description = "The request's body, or @FILE.")
  private @Nullable String body;

  boolean isGiven() {
    return method != null || !headers.isEmpty() || body != null;
  }

  @Nullable String method() {
    return method;
  }

  Map<String, String> headers() {
    Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String header : headers) {
      String[] sides = header.split("[:=]", 2);
      if (sides.length < 2) {
        throw new IllegalArgumentException("--header must be 'NAME: VALUE'");
      }
      LoadRequest.addHeader(byName, sides[0], sides[1]);
    }
    return byName;
  }

  @Nullable String body() {
    if (body == null || !body.startsWith("@")) {
      return body;
    }
    try {
      return Files.readString(Path.of(body.substring(1)));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "--body: " + body.substring(1) + " cannot be read as UTF-8 text", e);
    }
  }
}
