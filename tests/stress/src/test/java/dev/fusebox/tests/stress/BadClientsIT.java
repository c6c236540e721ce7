package dev.fusebox.tests.stress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What stalls the dashboard, or is too large for it, never touches the application's calls. */
class BadClientsIT {
  private static final int STALLED_OF_EACH_KIND = 40;

  private final List<Socket> sockets = new ArrayList<>();

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void callsGoOnWhileClientsStall() throws IOException {
    try (App app = Jvm.of(Busy.class).start()) {
      app.call("begin");
      for (int i = 0; i < STALLED_OF_EACH_KIND; i++) {
        send(app, "GET /api/stream", "\r\n");
        send(app, "GET /metrics", "Unfinished: hea");
        send(app, "POST /api/faults", "Content-Length: 1000\r\n\r\n{\"target\":");
      }

      Busy.awaitProgress(app);

      hangUp();
      Busy.assertNothingLost(app);
      assertThat(app.instance().faults()).isEmpty();
    }
  }

  @Test
  void oversizedAndDeepInputIsRefusedAndTheGuardsStay(@TempDir Path folder) throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("fusebox.yaml"), "targets: {'" + Busy.PLAIN + "': {bulkhead: 99}}");
    try (App app = Jvm.of(Busy.class).flags("-Xmx64m").option("config", config).start()) {
      app.call("begin");

      assertThat(post(app, "[".repeat(10_000))).contains(" 400 ", "nested deeper");
      assertThat(post(app, " ".repeat(64 * 1024 + 1))).contains(" 413 ", "64 KiB");
      assertRefused(app, config, "targets: " + "[".repeat(100_000), "levels deep");
      assertRefused(app, config, "#".repeat(80_000_000), "larger than");

      assertThat(app.target(Busy.PLAIN).bulkhead().size()).isEqualTo(99);
      Busy.assertNothingLost(app);
    }
  }

  private static void assertRefused(App app, Path config, String yaml, String reason)
      throws IOException {
    Files.writeString(config, yaml);
    await()
        .atMost(App.PATIENCE)
        .untilAsserted(
            () -> assertThat(app.instance().status().problems()).asString().contains(reason));
  }

  private String post(App app, String body) throws IOException {
    Socket socket =
        send(
            app,
            "POST /api/faults",
            "Connection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body);
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }

  private Socket send(App app, String request, String rest) throws IOException {
    InstanceFile agent = app.instanceFile();
    URI url = URI.create(agent.url());
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), url.getPort());
    sockets.add(socket);
    socket.setSoTimeout((int) App.PATIENCE.toMillis());
    String text =
        "%s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n%s"
            .formatted(request, url.getAuthority(), agent.token(), rest);
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }
}
