package dev.fusebox.edge;

import dev.fusebox.edge.container.RouterServer;
import dev.fusebox.edge.container.WebFluxServer;
import org.junit.jupiter.api.Nested;

class WebFluxIT {
  @Nested
  class Annotated extends HandlerSuite {
    @Override
    boolean blocks() {
      return false;
    }

    @Override
    Server start() {
      return WebFluxServer.start();
    }
  }

  @Nested
  class Functional extends EdgeSuite {
    @Override
    boolean blocks() {
      return false;
    }

    @Override
    Server start() {
      return RouterServer.start();
    }
  }
}
