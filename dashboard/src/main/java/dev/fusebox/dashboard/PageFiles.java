package dev.fusebox.dashboard;

import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The page and its libraries, from this module's class loader. They hold no secret, so need no
 * token.
 */
final class PageFiles {
  /** No segment can be empty or begin with a dot, so no path leaves its folder. */
  private static final Pattern FILE =
      Pattern.compile("(?!/api/|.*/[./])/[\\w./-]+\\.(html|js|css|svg|png|ico|map)");

  private static final Map<String, String> TYPES =
      Map.of(
          "html",
          "text/html; charset=utf-8",
          "js",
          "text/javascript; charset=utf-8",
          "css",
          "text/css; charset=utf-8",
          "svg",
          "image/svg+xml",
          "png",
          "image/png",
          "ico",
          "image/x-icon",
          "map",
          "application/json");

  private static final Map<String, String> LIBRARIES =
      Map.of(
          "/vendor/uplot/", "/META-INF/resources/webjars/uplot/1.6.30/",
          "/vendor/lit-html/", "/META-INF/resources/webjars/lit-html/3.3.1/");

  private PageFiles() {}

  static boolean isAskedFor(Context request) {
    String method = request.req().getMethod();
    return (method.equals("GET") || method.equals("HEAD"))
        && (request.path().equals("/") || FILE.matcher(request.path()).matches());
  }

  /** Answers the request if it is for one of these files, so that it reaches no route. */
  static void serve(Context request) {
    if (isAskedFor(request)) {
      String path = request.path().equals("/") ? "/index.html" : request.path();
      send(
          request,
          resource(path),
          Objects.requireNonNull(TYPES.get(path.substring(path.lastIndexOf('.') + 1))));
      request.skipRemainingHandlers();
    }
  }

  static void send(Context request, String resource, String type) {
    InputStream content = PageFiles.class.getResourceAsStream(resource);
    if (content == null) {
      throw new NotFoundResponse("there is no such file");
    }
    request.contentType(type).result(content);
  }

  private static String resource(String path) {
    for (Map.Entry<String, String> library : LIBRARIES.entrySet()) {
      if (path.startsWith(library.getKey())) {
        return library.getValue() + path.substring(library.getKey().length());
      }
    }
    return "/page" + path;
  }
}
