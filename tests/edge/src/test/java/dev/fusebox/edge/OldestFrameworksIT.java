package dev.fusebox.edge;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The low end of each web framework's range. The Maven profile "oldest" fetches their jars. */
@EnabledIfSystemProperty(named = "oldest", matches = "true")
class OldestFrameworksIT {
  @Nested
  class SpringMvc5 extends SpringMvcIT {
    @Override
    Server start() throws Exception {
      return new OtherVersion(
              List.of("spring-5", "tomcat-9"),
              "SpringServer",
              Map.of("jakarta.servlet", "javax.servlet"))
          .start();
    }
  }

  @Nested
  class Javalin6 extends JavalinIT {
    @Override
    Server start() throws Exception {
      return new OtherVersion(
              List.of("javalin-6", "jetty-11"),
              "JavalinServer",
              Map.of(
                  "route(config.routes)", "config.router.mount(JavalinServer::route)",
                  "JavalinDefaultRoutingApi routes", "JavalinDefaultRoutingApi<?> routes"))
          .start();
    }
  }

  @Nested
  class Undertow22 extends ContainersIT.Suite {
    @Override
    Server start() throws Exception {
      return new OtherVersion(
              List.of("undertow-2.2"), "UndertowServer", Map.of("jakarta.", "javax."))
          .start();
    }
  }

  @Nested
  class Jersey2 extends JaxRsIT.Suite {
    @Override
    Server start() throws Exception {
      return new OtherVersion(
              List.of("jersey-2", "tomcat-9"), "JerseyServer", Map.of("jakarta.", "javax."))
          .start();
    }
  }

  @Nested
  class Resteasy4 extends JaxRsIT.Suite {
    @Override
    Server start() throws Exception {
      return new OtherVersion(
              List.of("resteasy-4", "tomcat-9"), "ResteasyServer", Map.of("jakarta.", "javax."))
          .start();
    }
  }
}
