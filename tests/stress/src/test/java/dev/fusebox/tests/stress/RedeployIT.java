package dev.fusebox.tests.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.TargetStats;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A web application with its own copy of the annotations is deployed in Tomcat, again and again.
 */
class RedeployIT {
  private record Request(String method, int status) {}

  private static final int DEPLOYS = 50;
  private static final String STOREFRONT = "com.example.webapp.Storefront";
  private static final List<Request> VISIT =
      List.of(
          new Request("kept", 200),
          new Request("kept", 200),
          new Request("limited", 200),
          new Request("limited", 429),
          new Request("slow", 504),
          new Request("pooled", 200),
          new Request("retried", 200),
          new Request("faulty", 200),
          new Request("client", 200));

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("dev.fusebox.harness.Jdk#supported")
  void noLoaderIsLeftAndEachMethodKeepsOneRowWithEveryCall(Jdk jdk) throws Exception {
    String war = unpackedWar().toString();
    // These let Tomcat look for thread-locals that an application has left behind.
    String[] opens = {
      "--add-opens=java.base/java.lang=ALL-UNNAMED",
      "--add-opens=java.base/java.io=ALL-UNNAMED",
      "--add-opens=java.rmi/sun.rmi.transport=ALL-UNNAMED"
    };
    try (App app = Jvm.of(Container.class).jdk(jdk).flags(opens).args(folder.toString()).start()) {
      String url = "http://127.0.0.1:" + app.call("port") + "/";
      app.instance()
          .addFault(FaultSpec.on(STOREFRONT + "#faulty").error(STOREFRONT + "$OutOfStock").build());

      for (int i = 0; i < DEPLOYS; i++) {
        assertThat(app.call("deploy", war)).isEqualTo("null");
        for (Request request : VISIT) {
          HttpRequest get = HttpRequest.newBuilder(URI.create(url + request.method())).build();
          assertThat(http.send(get, BodyHandlers.discarding()).statusCode())
              .as("%s in deploy %d%n%s", request.method(), i, app.err())
              .isEqualTo(request.status());
        }
        assertThat(app.call("undeploy")).isEqualTo("null");
      }

      for (Request request : VISIT) {
        TargetStats target = app.target("Storefront#" + request.method());
        long each = VISIT.stream().filter(other -> other.method().equals(request.method())).count();
        assertThat(target.outcomes().total()).as(target.name()).isEqualTo(each * DEPLOYS);
        if (target.bulkhead() != null) {
          assertThat(target.bulkhead().inUse()).as(target.name()).isZero();
        }
      }
      assertThat(app.target("Storefront#kept").stale()).isEqualTo(DEPLOYS);
      assertThat(app.target("Storefront#faulty").fallbacks()).isEqualTo(DEPLOYS);
      assertThat(app.err()).doesNotContain("memory leak");
      await()
          .atMost(App.PATIENCE)
          .untilAsserted(() -> assertThat(app.call("liveLoaders")).isEqualTo("0"));
    }
  }

  private Path unpackedWar() throws IOException {
    Path war = folder.resolve("war");
    Path lib = Files.createDirectories(war.resolve("WEB-INF/lib"));
    Files.copy(Build.annotationsJar(), lib.resolve("fusebox-annotations.jar"));
    Path classes = Files.createDirectories(war.resolve("WEB-INF/classes/com/example/webapp"));
    try (Stream<Path> files =
        Files.list(Build.file("tests/stress/target/test-classes/com/example/webapp"))) {
      for (Path file : files.toList()) {
        Files.copy(file, classes.resolve(file.getFileName()));
      }
    }
    return war;
  }
}
