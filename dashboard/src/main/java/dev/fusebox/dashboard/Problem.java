package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.fusebox.control.Delivery;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Json;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.util.List;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** An RFC 9457 problem document. Every error is answered with one. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Problem(
    String type, String title, int status, String detail, @Nullable List<Delivery> deliveries) {
  private static final String CONTENT_TYPE = "application/problem+json";

  static void register(RoutesConfig routes) {
    routes.exception(HttpResponseException.class, Problem::answer);
    routes.exception(Exception.class, Problem::answer);
  }

  /** For a request so malformed that it never reaches Javalin. */
  static boolean answerForJetty(Request request, Response response, Callback callback) {
    response.getHeaders().put("Content-Type", CONTENT_TYPE);
    Content.Sink.write(
        response,
        true,
        Json.write(of(response.getStatus(), "the request could not be read", null)),
        callback);
    return true;
  }

  private static void answer(Exception error, Context request) {
    int status = statusOf(error);
    String detail = status == 500 ? error.toString() : String.valueOf(error.getMessage());
    Problem problem =
        of(
            status,
            detail,
            error instanceof PartialChangeException partial ? partial.deliveries() : null);
    request.status(status).contentType(CONTENT_TYPE).result(Json.write(problem).getBytes(UTF_8));
  }

  private static Problem of(int status, String detail, @Nullable List<Delivery> deliveries) {
    return new Problem(
        "about:blank", HttpStatus.forStatus(status).getMessage(), status, detail, deliveries);
  }

  private static int statusOf(Exception error) {
    if (error instanceof HttpResponseException http) {
      return http.getStatus();
    } else if (error instanceof IllegalArgumentException) {
      return 400;
    } else if (error instanceof ForbiddenException) {
      return 403;
    } else if (error instanceof NotFoundException) {
      return 404;
    } else if (error instanceof UnreachableException || error instanceof PartialChangeException) {
      return 502;
    }
    return 500;
  }
}
