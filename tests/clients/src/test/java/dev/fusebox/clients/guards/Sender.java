package dev.fusebox.clients.guards;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.clients.Futures;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okio.BufferedSink;
import org.apache.hc.client5.http.async.methods.SimpleResponseConsumer;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.ClientTlsStrategyBuilder;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.support.AsyncRequestBuilder;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.ssl.TlsDetails;
import org.apache.http.HttpResponse;
import org.apache.http.client.methods.HttpUriRequest;
import org.apache.http.client.methods.RequestBuilder;
import org.apache.http.entity.InputStreamEntity;
import org.apache.http.entity.StringEntity;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.apache.http.nio.client.methods.HttpAsyncMethods;
import org.apache.http.nio.protocol.BasicAsyncResponseConsumer;
import org.apache.http.util.EntityUtils;
import org.springframework.http.HttpMethod;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;

/**
 * One HTTP client with its default settings, whose pool is as small as it allows, so that a
 * connection which a guard fails to give back is missed.
 *
 * @param timeout the exception with which it reports a late reply
 * @param replays whether it can send a body in memory again
 */
record Sender(
    String name,
    boolean tls,
    Class<?> timeout,
    boolean replays,
    Call call,
    AutoCloseable resources) {
  /** A request's body. */
  enum Body {
    NONE,
    /** The text {@code data}, in memory. */
    TEXT,
    /** The same text, in a form that can be read only once. */
    STREAM
  }

  interface Call {
    /** The status, a space and the body. */
    String send(String method, URI uri, Body body) throws Exception;
  }

  private static final String DATA = "data";

  static List<Sender> all() {
    return List.of(
        jdk(false),
        jdk(true),
        urlConnection(false),
        urlConnection(true),
        okHttp(false),
        okHttp(true),
        apache4(),
        apache4Async(false),
        apache4Async(true),
        apache5(),
        apache5Async(false),
        apache5Async(true),
        webClient(false),
        webClient(true));
  }

  @Override
  public String toString() {
    return name + (tls ? " over TLS" : "");
  }

  private static InputStream stream() {
    return new ByteArrayInputStream(DATA.getBytes(UTF_8));
  }

  private static Sender jdk(boolean tls) {
    HttpClient client =
        HttpClient.newBuilder()
            .version(tls ? HttpClient.Version.HTTP_2 : HttpClient.Version.HTTP_1_1)
            .sslContext(TestCertificate.sslContext())
            .build();
    Call call =
        (method, uri, body) -> {
          InputStream once = stream();
          var publisher =
              switch (body) {
                case NONE -> BodyPublishers.noBody();
                case TEXT -> BodyPublishers.ofString(DATA);
                case STREAM -> BodyPublishers.ofInputStream(() -> once);
              };
          var response =
              client.send(
                  HttpRequest.newBuilder(uri).method(method, publisher).build(),
                  BodyHandlers.ofString());
          return response.statusCode() + " " + response.body();
        };
    return new Sender(
        "the JDK's HttpClient", tls, HttpTimeoutException.class, true, call, () -> {});
  }

  /** It takes the steps one at a time, as RestTemplate does. */
  private static Sender urlConnection(boolean tls) {
    var sockets = TestCertificate.sslContext().getSocketFactory();
    Call call =
        (method, uri, body) -> {
          HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
          if (connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(sockets);
          }
          connection.setRequestMethod(method);
          connection.setDoOutput(body != Body.NONE);
          if (body == Body.STREAM) {
            connection.setChunkedStreamingMode(0);
          }
          connection.connect();
          if (body != Body.NONE) {
            try (OutputStream out = connection.getOutputStream()) {
              stream().transferTo(out);
            }
          }
          int status = connection.getResponseCode();
          try (InputStream in =
              status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            return status + " " + new String(in.readAllBytes(), UTF_8);
          }
        };
    return new Sender(
        "HttpURLConnection", tls, SocketTimeoutException.class, false, call, () -> {});
  }

  private static Sender okHttp(boolean tls) {
    OkHttpClient client =
        new OkHttpClient.Builder()
            .sslSocketFactory(
                TestCertificate.sslContext().getSocketFactory(), TestCertificate.trustManager())
            .build();
    Call call =
        (method, uri, body) -> {
          RequestBody sent =
              new RequestBody() {
                @Override
                public MediaType contentType() {
                  return null;
                }

                @Override
                public void writeTo(BufferedSink sink) throws IOException {
                  sink.writeUtf8(DATA);
                }

                @Override
                public boolean isOneShot() {
                  return body == Body.STREAM;
                }
              };
          var request =
              new okhttp3.Request.Builder()
                  .url(uri.toString())
                  .method(method, body == Body.NONE ? null : sent);
          try (var response = client.newCall(request.build()).execute()) {
            return response.code() + " " + response.body().string();
          }
        };
    return new Sender(
        "OkHttp", tls, SocketTimeoutException.class, true, call, client.connectionPool()::evictAll);
  }

  private static HttpUriRequest apache4Request(String method, URI uri, Body body) {
    RequestBuilder request = RequestBuilder.create(method).setUri(uri);
    if (body != Body.NONE) {
      request.setEntity(
          body == Body.TEXT ? new StringEntity(DATA, UTF_8) : new InputStreamEntity(stream()));
    }
    return request.build();
  }

  private static String text(HttpResponse response) throws IOException {
    return response.getStatusLine().getStatusCode()
        + " "
        + EntityUtils.toString(response.getEntity());
  }

  private static Sender apache4() {
    var client = HttpClients.custom().setMaxConnPerRoute(1).build();
    Call call =
        (method, uri, body) -> client.execute(apache4Request(method, uri, body), Sender::text);
    return new Sender(
        "Apache HttpClient 4", false, SocketTimeoutException.class, true, call, client);
  }

  /** Over TLS it reads with a consumer of its own class, which the guards cannot replace. */
  private static Sender apache4Async(boolean tls) {
    var client =
        HttpAsyncClients.custom()
            .setSSLContext(TestCertificate.sslContext())
            .setMaxConnPerRoute(1)
            .build();
    client.start();
    Call call =
        (method, uri, body) -> {
          var producer = HttpAsyncMethods.create(apache4Request(method, uri, body));
          var consumer =
              tls ? new BasicAsyncResponseConsumer() {} : new BasicAsyncResponseConsumer();
          return text(Futures.get(client.execute(producer, consumer, null)));
        };
    return new Sender(
        "Apache HttpAsyncClient 4", tls, SocketTimeoutException.class, true, call, client);
  }

  private static Sender apache5() {
    var pool =
        org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder.create()
            .setMaxConnPerRoute(1)
            .build();
    var client =
        org.apache.hc.client5.http.impl.classic.HttpClients.custom()
            .setConnectionManager(pool)
            .build();
    Call call =
        (method, uri, body) -> {
          ClassicRequestBuilder request = ClassicRequestBuilder.create(method).setUri(uri);
          if (body == Body.TEXT) {
            request.setEntity(DATA);
          } else if (body == Body.STREAM) {
            request.setEntity(
                new org.apache.hc.core5.http.io.entity.InputStreamEntity(stream(), null));
          }
          return client.execute(
              request.build(),
              response ->
                  response.getCode()
                      + " "
                      + new String(response.getEntity().getContent().readAllBytes(), UTF_8));
        };
    return new Sender(
        "Apache HttpClient 5", false, SocketTimeoutException.class, true, call, client);
  }

  @SuppressWarnings("deprecation") // On JDK 17, version 5.1 must be told the negotiated protocol.
  private static Sender apache5Async(boolean tls) {
    var strategy =
        ClientTlsStrategyBuilder.create()
            .setSslContext(TestCertificate.sslContext())
            .setTlsDetailsFactory(
                engine -> new TlsDetails(engine.getSession(), engine.getApplicationProtocol()))
            .build();
    var pool =
        PoolingAsyncClientConnectionManagerBuilder.create()
            .setTlsStrategy(strategy)
            .setMaxConnPerRoute(1)
            .build();
    var client =
        org.apache.hc.client5.http.impl.async.HttpAsyncClients.custom()
            .setConnectionManager(pool)
            .build();
    client.start();
    Call call =
        (method, uri, body) -> {
          AsyncRequestBuilder request = AsyncRequestBuilder.create(method).setUri(uri);
          if (body == Body.TEXT) {
            request.setEntity(DATA);
          } else if (body == Body.STREAM) {
            request.setEntity(new OneShotProducer());
          }
          var response =
              Futures.get(client.execute(request.build(), SimpleResponseConsumer.create(), null));
          return response.getCode()
              + " "
              + (response.getBody() == null ? "" : response.getBodyText());
        };
    return new Sender(
        "Apache HttpClient 5 (async)",
        tls,
        SocketTimeoutException.class,
        true,
        call,
        () -> client.close(CloseMode.IMMEDIATE));
  }

  private static final class OneShotProducer
      implements org.apache.hc.core5.http.nio.AsyncEntityProducer {
    private final BasicAsyncEntityProducer text = new BasicAsyncEntityProducer(DATA);

    @Override
    public boolean isRepeatable() {
      return false;
    }

    @Override
    public void failed(Exception cause) {
      text.failed(cause);
    }

    @Override
    public long getContentLength() {
      return text.getContentLength();
    }

    @Override
    public String getContentType() {
      return text.getContentType();
    }

    @Override
    public String getContentEncoding() {
      return null;
    }

    @Override
    public boolean isChunked() {
      return false;
    }

    @Override
    public java.util.Set<String> getTrailerNames() {
      return null;
    }

    @Override
    public int available() {
      return text.available();
    }

    @Override
    public void produce(org.apache.hc.core5.http.nio.DataStreamChannel channel) throws IOException {
      text.produce(channel);
    }

    @Override
    public void releaseResources() {}
  }

  private static Sender webClient(boolean tls) {
    var pool = reactor.netty.resources.ConnectionProvider.create("guards", 1);
    var netty = reactor.netty.http.client.HttpClient.create(pool);
    if (tls) {
      var trusting =
          Http2SslContextSpec.forClient()
              .configure(builder -> builder.trustManager(TestCertificate.trustManager()));
      netty = netty.protocol(HttpProtocol.H2).secure(WebServer.tls(trusting));
    }
    WebClient client =
        WebClient.builder().clientConnector(new ReactorClientHttpConnector(netty)).build();
    Call call =
        (method, uri, body) -> {
          var request = client.method(HttpMethod.valueOf(method)).uri(uri);
          try {
            var response =
                Futures.get(
                    (body == Body.NONE ? request : request.bodyValue(DATA))
                        .exchangeToMono(head -> head.toEntity(String.class))
                        .toFuture());
            return response.getStatusCode().value()
                + " "
                + (response.hasBody() ? response.getBody() : "");
          } catch (WebClientRequestException e) {
            throw (Exception) e.getCause();
          }
        };
    return new Sender(
        "Reactor Netty",
        tls,
        io.netty.handler.timeout.ReadTimeoutException.class,
        false,
        call,
        pool::dispose);
  }
}
