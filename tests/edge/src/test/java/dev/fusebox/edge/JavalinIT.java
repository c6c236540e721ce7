package dev.fusebox.edge;

import dev.fusebox.edge.container.JavalinServer;
import org.junit.jupiter.api.Test;

class JavalinIT extends HandlerSuite {
  @Override
  Server start() throws Exception {
    return JavalinServer.start();
  }

  @Test
  void aFutureThatIsRefusedLeavesAs503() throws Exception {
    assertRefused(get("/refusedLater"), 503, "open", "3");
  }
}
