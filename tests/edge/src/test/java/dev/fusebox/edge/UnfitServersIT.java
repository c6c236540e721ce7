package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jvm;
import java.io.File;
import org.junit.jupiter.api.Test;

/** Javalin 5, which the hooks do not fit, and Vert.x, which has none. */
class UnfitServersIT {
  /** Loads the classes by which each is recognised. */
  static final class Service {
    private Service() {}

    public static void main(String[] args) throws Exception {
      for (String name : args) {
        Class.forName(name, false, Service.class.getClassLoader());
      }
      System.out.println("loaded");
      Thread.currentThread().join();
    }
  }

  @Test
  void theyAreListedAndACommandOnARouteSaysWhyItHasNoEffect() {
    String path =
        Build.file("tests/edge/target/containers/unfit")
            + "/*"
            + File.pathSeparator
            + Build.file("tests/edge/target/test-classes");
    try (App app =
        Jvm.launching("-cp", path, Service.class.getName())
            .args("io.javalin.Javalin", "io.vertx.core.http.impl.HttpServerImpl")
            .start()) {
      app.awaitOutput("loaded");

      assertThat(app.instance().status().notHooked()).hasSize(2);
      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.cli("fault", "add", "route:*", "--delay", "1s").err())
          .contains("Javalin is left alone", "Vert.x's server is left alone");
      assertThat(app.cli("set", "route:GET /owners/*", "timeout=1s").err())
          .contains("matches nothing", "Javalin is left alone");
    }
  }
}
