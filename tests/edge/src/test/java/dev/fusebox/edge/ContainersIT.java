package dev.fusebox.edge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.edge.container.JettyServer;
import dev.fusebox.edge.container.TomcatServer;
import dev.fusebox.edge.container.UndertowServer;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Every Servlet container that is hooked. Only one path has a filter. */
class ContainersIT {
  abstract static class Suite extends HandlerSuite {
    @Override
    String owners() {
      return "route:GET /owners/*";
    }

    @Test
    void aFixedAnswerReplacesAnErrorButKeepsOtherHeadersAndLeavesAWriteAlone() throws Exception {
      set("route:* /unavailable", FALLBACK);

      HttpResponse<String> read = Web.exchange("GET", server.port(), "/unavailable");

      assertThat(read.body()).isEqualTo(FIXED.body());
      assertThat(read.headers().allValues("Access-Control-Allow-Origin")).containsExactly("*");
      assertThat(read.headers().allValues("ETag")).isEmpty();
      assertThat(read.headers().allValues("Date")).hasSize(1);
      assertThat(Web.send("POST", server.port(), "/unavailable").status()).isEqualTo(503);
    }

    @Test
    void aFilterThatCatchesEverythingStillGivesTheRightStatus() throws Exception {
      assertRefused(get("/caught/open"), 503, "open", "3");
    }
  }

  @Nested
  class Tomcat9 extends Suite {
    @Override
    Server start() throws Exception {
      return OtherVersion.tomcat9().start();
    }
  }

  @Nested
  class Tomcat11 extends Suite {
    @Override
    Server start() throws Exception {
      return TomcatServer.start();
    }
  }

  @Nested
  class Jetty9 extends Suite {
    @Override
    Server start() throws Exception {
      return OtherVersion.jetty("jetty-9", "javax.servlet", "org.eclipse.jetty.servlet").start();
    }
  }

  @Nested
  class Jetty11 extends Suite {
    @Override
    Server start() throws Exception {
      return OtherVersion.jetty("jetty-11", "jakarta.servlet", "org.eclipse.jetty.servlet").start();
    }
  }

  @Nested
  class JettyEe8 extends Suite {
    @Override
    Server start() throws Exception {
      return OtherVersion.jetty("jetty-12", "javax.servlet", "org.eclipse.jetty.ee8.servlet")
          .start();
    }
  }

  @Nested
  class JettyEe10 extends Suite {
    @Override
    Server start() throws Exception {
      return JettyServer.start();
    }
  }

  @Nested
  class JettyEe11 extends Suite {
    @Override
    Server start() throws Exception {
      return OtherVersion.jetty("jetty-12", "jakarta.servlet", "org.eclipse.jetty.ee11.servlet")
          .start();
    }
  }

  @Nested
  class Undertow extends Suite {
    @Override
    Server start() throws Exception {
      return UndertowServer.start();
    }
  }
}
