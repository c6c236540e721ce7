package com.example.shop.demo;

import io.javalin.Javalin;
import io.javalin.http.Handler;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A small service. {@code GET /count} tells how many other requests have really reached it. */
final class Downstream implements AutoCloseable {
  /** A GET or a POST of {@code /collection/id} answers with this number, after so long. */
  record Route(String collection, int answer, long millis) {}

  private final AtomicLong requests = new AtomicLong();
  private final Javalin server;

  Downstream(List<Route> routes) {
    server =
        Javalin.create(
            config -> {
              config.routes.get("/count", ctx -> ctx.result(Long.toString(requests.get())));
              for (Route route : routes) {
                Handler answer =
                    ctx -> {
                      requests.incrementAndGet();
                      Thread.sleep(route.millis());
                      ctx.result(Integer.toString(route.answer()));
                    };
                String path = "/" + route.collection() + "/{id}";
                config.routes.get(path, answer);
                config.routes.post(path, answer);
              }
            });
    server.start("127.0.0.1", 0);
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.port());
  }

  @Override
  public void close() {
    server.stop();
  }
}
