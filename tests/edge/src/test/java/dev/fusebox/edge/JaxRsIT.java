package dev.fusebox.edge;

import dev.fusebox.edge.container.JerseyServer;
import dev.fusebox.edge.container.ResteasyServer;
import java.net.URI;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class JaxRsIT {
  abstract static class Suite extends HandlerSuite {
    @Test
    void aFutureThatIsRefusedLeavesAs503() throws Exception {
      assertRefused(get("/refusedLater"), 503, "open", "3");
    }
  }

  @Nested
  class Jersey extends Suite {
    @Override
    Server start() throws Exception {
      return JerseyServer.start();
    }
  }

  /** Grizzly has no hooks, so here a request begins and ends in Jersey. */
  @Nested
  class JerseyOnGrizzly extends Suite {
    @Override
    boolean reportsThePeer() {
      return false;
    }

    @Override
    boolean answersWhileTheHandlerWorks() {
      return false;
    }

    @Override
    Server start() {
      HttpServer grizzly =
          GrizzlyHttpServerFactory.createHttpServer(
              URI.create("http://127.0.0.1:0/"), JerseyServer.application());
      return new Server(grizzly.getListeners().iterator().next().getPort(), grizzly::shutdownNow);
    }
  }

  @Nested
  class Resteasy extends Suite {
    @Override
    Server start() throws Exception {
      return ResteasyServer.start();
    }
  }
}
