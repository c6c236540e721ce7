package dev.fusebox.dashboard;

import dev.fusebox.control.Instance;
import dev.fusebox.control.remote.ChangeStamp;
import dev.fusebox.control.text.Names;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The table of API routes. Each is declared as {@code METHOD /path?parameter&parameter}; any other
 * parameter is refused, since a misspelt {@code instances} would send a fault to the whole fleet.
 */
final class Routes {
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final Instance instance;
  private final Runnable onChange;
  private final ChangeOrder changes = new ChangeOrder();
  private final List<Route> all = new ArrayList<>();

  record Route(String method, String path, List<String> parameters, Action action) {}

  /** Carries out a call. */
  interface Action {
    void run(ApiRequest call) throws IOException;
  }

  /** Gives the value that answers a call. */
  interface Query {
    Object run(ApiRequest call) throws IOException;
  }

  Routes(Instance instance, Runnable onChange) {
    this.instance = instance;
    this.onChange = onChange;
  }

  /** A route that answers 200 with JSON. */
  void json(String declaration, Query query) {
    add(declaration, call -> call.answer(200, query.run(call)));
  }

  /** A route that answers 204. */
  void change(String declaration, Action action) {
    add(
        declaration,
        call -> {
          action.run(call);
          call.context().status(HttpStatus.NO_CONTENT);
        });
  }

  /** A route that answers for itself. */
  void add(String declaration, Action action) {
    List<String> words = List.of(declaration.split("[ ?&]", -1));
    all.add(new Route(words.get(0), words.get(1), words.subList(2, words.size()), action));
  }

  List<Route> all() {
    return all;
  }

  void register(RoutesConfig javalin) {
    all.forEach(
        route ->
            javalin.addHttpHandler(
                HandlerType.findOrCreate(route.method()),
                route.path(),
                context -> handle(route, context)));
  }

  private void handle(Route route, Context context) throws IOException {
    // Javalin drops a value that it cannot decode, and the call would then mean something else.
    if (BAD_ESCAPE.matcher(Objects.requireNonNullElse(context.queryString(), "")).find()) {
      throw new IllegalArgumentException(
          "the query holds a % that begins no escape; write it as %25");
    }
    for (String parameter : context.queryParamMap().keySet()) {
      if (!parameter.isEmpty() && !route.parameters().contains(parameter)) {
        throw new IllegalArgumentException(
            "unknown query parameter "
                + Names.quote(parameter)
                + "; "
                + (route.parameters().isEmpty()
                    ? "this call takes none"
                    : Names.hint(parameter, route.parameters())));
      }
    }
    context.header(ChangeStamp.SERVER_TIME, Long.toString(System.currentTimeMillis()));
    ApiRequest call = new ApiRequest(context, instance);
    if (route.method().equals("GET")) {
      route.action().run(call);
      return;
    }
    try {
      changes.make(route.action(), call);
    } finally {
      onChange.run();
    }
  }
}
