package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnawareServiceIT {
  private static final String NO_SOFT_REFERENCES = "-XX:SoftRefLRUPolicyMSPerMB=0";

  @AutoClose private final WebServer server = new WebServer(false, true);

  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void anAttachCoversConnectionsThatWereOpenAndADetachLeavesNoFault(Jdk jdk) {
    try (App app =
        Jvm.of(Unaware.class).jdk(jdk).flags(NO_SOFT_REFERENCES).withoutAgent().start()) {
      String port = Integer.toString(server.port());
      callAll(app, "200");
      app.call("socket", port);
      String pid = Long.toString(app.pid());
      assertThat(app.cli("attach", pid, "port=0,home=" + app.home()).status()).isZero();
      Instance agent = app.instance();

      agent.addFault(FaultSpec.on("http:*").delay(Duration.ofMillis(1)).build());
      callAll(app, "200");
      assertThat(app.call("socket", port)).isEqualTo("true");
      assertThat(agent.faults().get(0).hits()).isEqualTo(Unaware.HTTP_CLIENTS.size());
      assertThat(dependencies(app))
          .extracting(TargetStats::name)
          .containsExactlyInAnyOrder(
              "http:127.0.0.1:" + port + "/points/*", "tcp:127.0.0.1:" + port);

      agent.addFault(FaultSpec.on("http:*").status(502).build());
      agent.addFault(FaultSpec.on("tcp:*").reset(true).build());
      callAll(app, "502");
      assertThat(app.call("socket", port))
          .isEqualTo("threw java.net.SocketException: Connection reset");
      assertThat(agent.status().problems()).isEmpty();

      assertThat(app.cli("detach", pid).status()).isZero();
      callAll(app, "200");
      // Not even the reader of HTTP/2, which is still blocked in a hooked method, holds a hook.
      Agent.eventually(() -> assertThat(hookSites(jdk, app)).isZero());
    }
  }

  @Test
  void hooksKeepNeitherARedeployedApplicationNorTheirSitesInIt() {
    try (App app = Jvm.of(Unaware.class).flags(NO_SOFT_REFERENCES).start()) {
      String url = server.uri("/again").toString();
      assertThat(app.call("redeploy", url)).isEqualTo("true");
      assertThat(app.target("/again").calls()).isEqualTo(1);
      long afterOne = hookSites(Jdk.current(), app);

      assertThat(app.call("redeploy", url)).isEqualTo("true");
      assertThat(app.call("redeploy", url)).isEqualTo("true");

      assertThat(app.target("/again").calls()).isEqualTo(3);
      assertThat(hookSites(Jdk.current(), app)).isPositive().isEqualTo(afterOne);
    }
  }

  private static long hookSites(Jdk jdk, App app) {
    return Child.run(List.of(jdk.tool("jcmd"), Long.toString(app.pid()), "GC.class_histogram"))
        .lines()
        .filter(line -> line.endsWith("fusebox.agent.hook.HookSite"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .sum();
  }

  private static List<TargetStats> dependencies(App app) {
    return app.instance().targets().stream().filter(t -> t.kind() != TargetKind.METHOD).toList();
  }

  private void callAll(App app, String expected) {
    for (String client : Unaware.HTTP_CLIENTS) {
      assertThat(app.call(client, server.uri("/points/1").toString()))
          .as(client)
          .isEqualTo(expected);
    }
  }

  @Test
  void endlessDifferentPathsMakeABoundedListWithAnOverflowRow() {
    int ids = Integer.getInteger("flood", 3_000);
    try (App app = Jvm.of(Unaware.class).start()) {
      app.call("flood", server.uri("").toString(), Integer.toString(ids));

      assertThat(dependencies(app).size()).isEqualTo(501);
      assertThat(app.target("/user/*").calls()).isEqualTo(ids);
      assertThat(app.target("http:(other)").calls()).isEqualTo(501);
    }
  }

  @Test
  void aVersionThatTheHooksDoNotFitIsReportedAndLeftAlone(@TempDir Path folder) throws IOException {
    // One has lost a hooked class. The other has those, but not what the handlers use.
    Path renamed =
        compile(
            folder.resolve("renamed"),
            "package okhttp3; public class OkHttpClient { public static int run() { return 1; } }");
    Path changed =
        compile(
            folder.resolve("changed"),
            "package okhttp3.internal.http; public class CallServerInterceptor { void intercept() {} }",
            "package okhttp3.internal.connection; public class ConnectInterceptor {"
                + " int intercept(Object chain) { return 2; }"
                + " public static int run() { return new ConnectInterceptor().intercept(null); } }");

    try (App app = Jvm.of(Unaware.class).start()) {
      assertThat(app.call("isolated", renamed.toString(), "okhttp3.OkHttpClient")).isEqualTo("1");
      assertThat(
              app.call(
                  "isolated", changed.toString(), "okhttp3.internal.connection.ConnectInterceptor"))
          .isEqualTo("2");
      assertThat(app.call("okHttp", server.uri("/fits").toString())).isEqualTo("200");

      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.instance().status().notHooked())
          .hasSize(3)
          .allMatch(message -> message.startsWith("OkHttp"));
      assertThat(app.cli("status").out()).contains("Not hooked: OkHttp");
      assertThat(app.target("/fits").calls()).isEqualTo(1);
    }
  }

  private static Path compile(Path folder, String... sources) throws IOException {
    Files.createDirectories(folder);
    for (String source : sources) {
      Path file = folder.resolve(source.replaceAll(".*? class (\\w+).*", "$1.java"));
      Files.writeString(file, source);
      int status =
          ToolProvider.getSystemJavaCompiler()
              .run(null, null, null, "-d", folder.toString(), file.toString());
      assertThat(status).isZero();
    }
    return folder;
  }
}
