package dev.fusebox.edge.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A fault that is held to a header shows which request a piece of work belongs to. */
class RequestFollowsWorkIT {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @Nested
  class AfterAnAttach extends Suite {
    @Override
    App start(Jvm jvm) {
      App started = jvm.withoutAgent().start();
      // Each pool's thread is then already waiting for its next task when the hooks go in.
      for (String handoff : started.call("handoffs").split(",", -1)) {
        started.call("via", handoff);
      }
      assertThat(started.cli("attach", Long.toString(started.pid()), "port=0").status()).isZero();
      return started;
    }
  }

  @Nested
  class FromTheStartOnJdk25 extends Suite {
    @Override
    App start(Jvm jvm) {
      return jvm.jdk(Jdk.release(25)).option("faults", "on").start();
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Suite {
    private App app;
    private String port;

    abstract App start(Jvm jvm);

    @BeforeAll
    void holdAFaultToAda() {
      app = start(Jvm.of(Orders.class).flags("-Dsun.net.httpserver.nodelay=true"));
      port = app.call("port");
      app.instance()
          .addFault(
              FaultSpec.on("*Orders#price").naturalError().whenHeader("X-Tester=ada").build());
    }

    @AfterAll
    void stop() {
      try (App running = app) {
        assertThat(running.instance().status().problems()).isEmpty();
        assertThat(running.instance().status().notHooked()).isEmpty();
      }
    }

    private String get(String path, String tester) throws Exception {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
              .header("X-Tester", tester)
              .timeout(Child.PATIENCE)
              .build();
      return CLIENT.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    @Test
    void aRequestFollowsEachHandoffAndDoesNotReachTheNextTask() throws Exception {
      for (String handoff : app.call("handoffs").split(",", -1)) {
        assertThat(
                List.of(
                    get("/via/" + handoff, "ada"),
                    app.call("via", handoff),
                    get("/via/" + handoff, "bob")))
            .as(handoff)
            .containsExactly("spare true", "real", "real false");
      }
    }

    @Test
    void theWiringCountsTheCallsOfEachRequestOnAllItsThreads() throws Exception {
      get("/orders", "bob");
      get("/orders", "bob");

      assertThat(app.target("GET /orders").wires())
          .map(
              wire ->
                  wire.source() + " " + wire.to().replaceAll(".*[/#]", "") + " " + wire.perCall())
          .containsExactlyInAnyOrder("BODY list 1.0", "REQUEST stock 6.0", "REQUEST tax 0.5");
      assertThat(app.cli("status").out())
          .containsPattern(
              "route:GET /orders\\R  1 x \\S+#list\\R    3 x \\S+#line\\R      2 x \\S+/stock")
          .containsPattern("  in all: 6 x \\S+/stock");
    }

    @Test
    void aPeriodicTaskIsNoPartOfTheRequestThatStartedIt() throws Exception {
      assertThat(get("/periodic", "ada")).isEqualTo("real");
    }

    @Test
    void aStageIsNoPartOfTheRequestThatCompletesItsFuture() throws Exception {
      app.call("addStage");
      get("/complete", "ada");

      assertThat(app.call("stage")).isEqualTo("real");
    }

    @Test
    void aDeadlineDoesNotFollowWorkThatIsNotWaitedFor() throws Exception {
      assertThat(get("/unawaited", "ada")).isEqualTo("1 spare");
    }
  }
}
