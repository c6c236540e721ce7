package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Observed;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.WebServer;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;

/** A framework needs no hooks of its own: the client beneath it is the target. */
abstract class FrameworkSuite {
  @AutoClose final WebServer server = new WebServer(false, false);
  final String url = server.uri("/points/7").toString();

  @Observed
  private static String lookUp(Callable<String> call) throws Exception {
    return call.call();
  }

  void appearsAndFails(Callable<String> call, Class<? extends Exception> failure) throws Exception {
    String name = "http:127.0.0.1:" + server.port() + "/points/*";

    assertThat(lookUp(call)).isEqualTo("fine");
    assertThatThrownBy(() -> Agent.under(FaultSpec.on(name).status(502).body("no upstream"), call))
        .isInstanceOf(failure)
        .hasMessageContaining("no upstream");

    assertThat(server.received()).isEqualTo(1);
    Agent.eventually(
        () ->
            assertThat(Agent.targets(server.target()))
                .extracting(TargetStats::calls)
                .containsExactly(2L));
    assertThat(Agent.targets("*FrameworkSuite#lookUp").get(0).dependencies()).contains(name);
  }
}
