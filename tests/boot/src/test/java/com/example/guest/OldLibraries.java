package com.example.guest;

import dev.fusebox.harness.Puppet;
import io.javalin.Javalin;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import kotlin.KotlinVersion;
import net.bytebuddy.ByteBuddy;
import org.eclipse.jetty.util.Jetty;
import org.slf4j.LoggerFactory;

/** An application with its own, older versions of the libraries that the agent uses. */
public final class OldLibraries {
  private static final Guarded guarded = new Guarded();

  private OldLibraries() {}

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Puppet.serve(OldLibraries.class);
  }

  static String ready() {
    return "yes";
  }

  static String request() throws IOException, InterruptedException {
    Javalin server =
        Javalin.create().get("/", ctx -> ctx.result(guarded.get())).start("127.0.0.1", 0);
    try {
      URI uri = URI.create("http://127.0.0.1:" + server.port());
      return HttpClient.newHttpClient()
          .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
          .body();
    } finally {
      server.stop();
    }
  }

  static String versions() {
    return String.join(
        " ",
        "jetty-" + Jetty.VERSION,
        "kotlin-" + KotlinVersion.CURRENT,
        LoggerFactory.getILoggerFactory().getClass().getSimpleName(),
        ByteBuddy.class.getProtectionDomain().getCodeSource().getLocation().getPath());
  }
}
