package dev.fusebox.edge.container;

import dev.fusebox.edge.Owners;
import dev.fusebox.edge.Server;
import dev.fusebox.edge.Work;
import io.javalin.Javalin;
import io.javalin.router.JavalinDefaultRoutingApi;

/** Javalin. Version 6 differs only in how it is handed the routes. */
public final class JavalinServer {
  private JavalinServer() {}

  public static Server start() {
    Javalin server = Javalin.create(config -> route(config.routes)).start("127.0.0.1", 0);
    return new Server(server.port(), server::stop);
  }

  private static void route(JavalinDefaultRoutingApi routes) {
    routes.get("/later", http -> http.future(() -> Work.later().thenAccept(http::result)));
    routes.get("/never", http -> http.future(() -> Work.never().thenAccept(http::result)));
    routes.get("/refusedLater", http -> http.future(Work::refusedLater));
    routes.get(
        "/owners/{id}",
        http ->
            http.result(Owners.find(http.pathParam("id")))
                .status(Owners.status(http.pathParam("id"))));
    routes.get("/{work}", http -> http.result(Work.perform(http.path())));
    routes.head("/{work}", http -> Work.perform(http.path()));
    routes.exception(Exception.class, (e, http) -> http.status(500).result(Work.CATCH_ALL));
    routes.exception(Work.NAMED, (e, http) -> http.status(418).result(Work.OWN_PAGE));
  }
}
