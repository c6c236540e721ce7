package dev.fusebox.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.control.FaultSpec;
import dev.fusebox.harness.Build;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import java.net.SocketException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Real libraries that the hooks do not fit. The old ones run in a class loader of their own. */
class UnfitClientsIT {
  @AutoClose private final URLClassLoader old = oldClients();

  UnfitClientsIT() throws IOException {}

  private static URLClassLoader oldClients() throws IOException {
    List<URL> path = new ArrayList<>();
    try (Stream<Path> jars = Files.list(Build.file("tests/clients/target/unfit"))) {
      for (Path jar : jars.toList()) {
        path.add(jar.toUri().toURL());
      }
    }
    return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  @Test
  void jedis3IsATcpTarget() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      Object jedis =
          old.loadClass("redis.clients.jedis.Jedis")
              .getConstructor(String.class, int.class)
              .newInstance("127.0.0.1", redis.port());
      fallsBackToTcp("Jedis", redis.port(), () -> jedis.getClass().getMethod("ping").invoke(jedis));
    }
  }

  @Test
  void anEarlyOkHttp3IsATcpTarget() throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      Object client = old.loadClass("okhttp3.OkHttpClient").getConstructor().newInstance();
      Class<?> builder = old.loadClass("okhttp3.Request$Builder");
      Object described =
          builder
              .getMethod("url", URL.class)
              .invoke(builder.getConstructor().newInstance(), server.uri("/").toURL());
      Object request = builder.getMethod("build").invoke(described);

      fallsBackToTcp(
          "OkHttp",
          server.port(),
          () ->
              old.loadClass("okhttp3.Call")
                  .getMethod("execute")
                  .invoke(
                      client
                          .getClass()
                          .getMethod("newCall", request.getClass())
                          .invoke(client, request)));
    }
  }

  private static void fallsBackToTcp(String library, int port, Callable<?> call) throws Exception {
    String target = "tcp:127.0.0.1:" + port;
    call.call();

    assertThat(Agent.targets(target).get(0).outcomes().ok()).isPositive();
    assertThatThrownBy(() -> Agent.under(FaultSpec.on(target).naturalError(), call))
        .hasRootCauseInstanceOf(SocketException.class);
    isListedWithoutAProblem(library + " appears as a tcp: target");
  }

  private static void isListedWithoutAProblem(String start) {
    assertThat(Agent.INSTANCE.status().notHooked()).anyMatch(message -> message.startsWith(start));
    assertThat(Agent.INSTANCE.status().problems()).isEmpty();
  }
}
