package dev.fusebox.edge;

import io.javalin.Javalin;
import org.junit.jupiter.api.Test;

class JavalinIT extends HandlerSuite {
  @Override
  Server start() {
    Javalin server =
        Javalin.create(
                config -> {
                  config.routes.get(
                      "/later", http -> http.future(() -> Work.later().thenAccept(http::result)));
                  config.routes.get("/refusedLater", http -> http.future(Work::refusedLater));
                  config.routes.get("/{work}", http -> http.result(Work.perform(http.path())));
                  config.routes.head("/{work}", http -> Work.perform(http.path()));
                  config.routes.exception(
                      Exception.class, (e, http) -> http.status(500).result(Work.CATCH_ALL));
                  config.routes.exception(
                      Work.NAMED, (e, http) -> http.status(418).result(Work.OWN_PAGE));
                })
            .start("127.0.0.1", 0);
    return new Server(server.port(), server::stop);
  }

  @Test
  void aFutureThatIsRefusedLeavesAs503() throws Exception {
    assertRefused(get("/refusedLater"), 503, "open", "3");
  }
}
