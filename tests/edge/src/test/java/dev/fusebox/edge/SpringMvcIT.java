package dev.fusebox.edge;

import dev.fusebox.edge.container.SpringServer;
import org.junit.jupiter.api.Test;

class SpringMvcIT extends HandlerSuite {
  @Override
  Server start() throws Exception {
    return SpringServer.start();
  }

  @Test
  void aFutureThatIsRefusedLeavesAs503() throws Exception {
    assertRefused(get("/refusedLater"), 503, "open", "3");
  }
}
