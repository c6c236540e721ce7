package dev.fusebox.clients.socket;

import static dev.fusebox.clients.Overruns.afterTheDeadline;
import static dev.fusebox.clients.Overruns.awaitEndOfGrace;
import static dev.fusebox.clients.Overruns.returnedLate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.RedisServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.Callable;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.JedisPoolConfig;
import redis.clients.jedis.exceptions.JedisException;

/** What HTTP and Redis clients may still send after a deadline, and what becomes of their pools. */
@SuppressWarnings("deprecation") // These ways to call a client are those that every version has.
class CleanUpIT {
  private interface Client {
    int send(String method, URI uri) throws Exception;
  }

  private static Client client(String name) {
    OkHttpClient okHttp = new OkHttpClient();
    HttpClient jdk = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    CloseableHttpClient apache = HttpClients.createDefault();
    return (method, uri) ->
        switch (name) {
          case "OkHttp" -> {
            RequestBody body = method.equals("POST") ? RequestBody.create(null, "") : null;
            Request request = new Request.Builder().url(uri.toURL()).method(method, body).build();
            try (Response response = okHttp.newCall(request).execute()) {
              yield response.code();
            }
          }
          case "JDK" ->
              jdk.send(
                      HttpRequest.newBuilder(uri).method(method, BodyPublishers.noBody()).build(),
                      BodyHandlers.discarding())
                  .statusCode();
          case "Apache" ->
              apache.execute(new HttpUriRequestBase(method, uri), response -> response.getCode());
          default -> {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setRequestMethod(method);
            connection.getInputStream().readAllBytes();
            yield connection.getResponseCode();
          }
        };
  }

  @ParameterizedTest
  @ValueSource(strings = {"OkHttp", "JDK", "Apache", "HttpURLConnection"})
  void aDeleteGetsThroughAndAPostDoesNot(String name) throws Exception {
    try (WebServer server = new WebServer(false, false)) {
      Client client = client(name);
      URI lock = server.uri("/locks/7");
      client.send("DELETE", lock);

      afterTheDeadline(
          () -> {
            assertThatThrownBy(() -> client.send("POST", lock)).isInstanceOf(IOException.class);
            assertThat(client.send("DELETE", lock)).isEqualTo(200);
          });

      assertThat(server.received()).isEqualTo(2);
    }
  }

  @Test
  void cleanUpThatHangsEndsWithTheGraceAndIdleConnectionsAreKept() throws Exception {
    try (WebServer slow = new WebServer(false, false);
        WebServer other = new WebServer(false, false)) {
      Client client = client("Apache");
      client.send("GET", other.uri("/"));

      afterTheDeadline(
          () -> {
            assertThatThrownBy(() -> client.send("DELETE", slow.uri("/drip")))
                .isInstanceOf(InterruptedIOException.class);
            assertThatThrownBy(() -> client.send("GET", other.uri("/")))
                .isInstanceOf(InterruptedIOException.class);
          });

      assertThat(client.send("GET", other.uri("/"))).isEqualTo(200);
      assertThat(List.of(other.accepted(), other.received())).containsExactly(1, 2);
    }
  }

  @Test
  void aLateResponseGivesItsConnectionBack() throws Exception {
    PoolingHttpClientConnectionManager pool = new PoolingHttpClientConnectionManager();
    try (WebServer server = new WebServer(false, false);
        CloseableHttpClient apache = HttpClients.custom().setConnectionManager(pool).build()) {
      URI uri = server.uri("/");
      OkHttpClient okHttp = new OkHttpClient();
      HttpClient jdk = HttpClient.newHttpClient();
      Callable<Response> viaOkHttp =
          () -> okHttp.newCall(new Request.Builder().url(uri.toURL()).build()).execute();
      Callable<InputStream> viaJdk =
          () -> jdk.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofInputStream()).body();
      Callable<AutoCloseable> viaApache = () -> apache.execute(new HttpUriRequestBase("GET", uri));
      for (Callable<? extends AutoCloseable> warmUp : List.of(viaOkHttp, viaJdk, viaApache)) {
        warmUp.call().close();
      }

      returnedLate(viaApache);
      InputStream stream = returnedLate(viaJdk);
      returnedLate(() -> viaOkHttp.call().body().byteStream());

      Agent.eventually(
          () -> {
            assertThat(pool.getTotalStats().getLeased()).isZero();
            assertThat(okHttp.connectionPool().idleConnectionCount())
                .isEqualTo(okHttp.connectionPool().connectionCount());
            assertThatThrownBy(stream::read).isInstanceOf(IOException.class);
          });
    }
  }

  @Test
  void redisGetsALockBackButNoMessageAndItsPoolLosesNothing() throws Exception {
    JedisPoolConfig checking = new JedisPoolConfig();
    checking.setTestOnBorrow(true);
    try (RedisServer server = RedisServer.start();
        JedisPool pool = new JedisPool(checking, "127.0.0.1", server.port())) {
      pool.addObjects(3);
      server.cli("set", "lock", "mine");

      afterTheDeadline(
          () -> {
            try (Jedis jedis = pool.getResource()) {
              assertThatThrownBy(() -> jedis.rpush("jobs", "1")).isInstanceOf(JedisException.class);
              assertThat(jedis.del("lock")).isEqualTo(1);
            }
            awaitEndOfGrace();
            assertThatThrownBy(pool::getResource).isInstanceOf(JedisException.class);
          });
      returnedLate(pool::getResource);

      assertThat(server.cli("dbsize").strip()).isEqualTo("0");
      Agent.eventually(() -> assertThat(pool.getNumIdle()).isEqualTo(3));
    }
  }
}
