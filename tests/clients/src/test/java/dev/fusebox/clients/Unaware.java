package dev.fusebox.clients;

import dev.fusebox.harness.Puppet;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;

/** A service that has never heard of Fusebox, and keeps its connections open. */
final class Unaware {
  static final List<String> HTTP_CLIENTS =
      List.of("jdk", "urlConnection", "okHttp", "okHttp2", "apache5");

  private static final HttpClient JDK =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final OkHttpClient OKHTTP = new OkHttpClient();
  private static final OkHttpClient OKHTTP_2 =
      new OkHttpClient.Builder().protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE)).build();
  private static final CloseableHttpClient APACHE = HttpClients.createDefault();
  private static Socket socket;

  private Unaware() {}

  public static void main(String[] args) throws Exception {
    Puppet.serve(Unaware.class);
  }

  static int jdk(String url) throws Exception {
    return JDK.send(HttpRequest.newBuilder(URI.create(url)).build(), BodyHandlers.discarding())
        .statusCode();
  }

  static int urlConnection(String url) throws Exception {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    if (connection.getResponseCode() == 200) {
      connection.getInputStream().readAllBytes();
    }
    return connection.getResponseCode();
  }

  static int okHttp(String url) throws Exception {
    return status(OKHTTP, url);
  }

  static int okHttp2(String url) throws Exception {
    return status(OKHTTP_2, url);
  }

  private static int status(OkHttpClient client, String url) throws Exception {
    try (Response response = client.newCall(new Request.Builder().url(url).build()).execute()) {
      response.body().bytes();
      return response.code();
    }
  }

  static int apache5(String url) throws Exception {
    return APACHE.execute(new HttpGet(url), response -> response.getCode());
  }

  static boolean socket(String port) throws Exception {
    if (socket == null) {
      socket =
          new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), Integer.parseInt(port));
    }
    socket
        .getOutputStream()
        .write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(StandardCharsets.US_ASCII));
    return socket.getInputStream().read(new byte[1024]) > 0;
  }

  /** Calls {@code count} paths, each with its own id, and then paths that look like no ids. */
  static void flood(String base, String count) throws Exception {
    for (int id = 1; id <= Integer.parseInt(count); id++) {
      okHttp(base + "/user/" + id);
    }
    for (int n = 0; n < 1_000; n++) {
      okHttp(
          base
              + "/"
              + (char) ('a' + n / 100)
              + "/"
              + (char) ('a' + n / 10 % 10)
              + "/"
              + (char) ('a' + n % 10));
    }
  }

  /** Makes a call from a copy of the class path, drops the copy, and says whether it was freed. */
  static boolean redeploy(String url) throws Exception {
    WeakReference<ClassLoader> copy = callFromACopy(url);
    for (int round = 0; round < 50 && copy.get() != null; round++) {
      System.gc();
      Thread.sleep(20);
    }
    return copy.get() == null;
  }

  private static WeakReference<ClassLoader> callFromACopy(String url) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    try (var loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(WebApplication.class.getName())
          .getMethod("get", String.class)
          .invoke(null, url);
      return new WeakReference<>(loader);
    }
  }

  /** Leaves no thread behind, so only the agent could keep its loader alive. */
  public static final class WebApplication {
    private WebApplication() {}

    public static void get(String url) throws Exception {
      try (CloseableHttpClient client = HttpClients.createDefault()) {
        client.execute(new HttpGet(url), response -> response.getCode());
      }
    }
  }

  /** Runs the static method {@code run} of a class in a folder, in a loader of its own. */
  static Object isolated(String folder, String className) throws Exception {
    URL[] path = {Path.of(folder).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      return loader.loadClass(className).getMethod("run").invoke(null);
    }
  }
}
