package dev.fusebox.clients.http;

import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.time.Duration;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

public class OkHttpIT implements HttpSuite, DeadlineSuite {
  static final OkHttpClient BASE =
      new OkHttpClient.Builder()
          .sslSocketFactory(
              TestCertificate.sslContext().getSocketFactory(), TestCertificate.trustManager())
          .build();

  static HttpSubject subject(OkHttpClient.Builder builder, WebServer server, Duration timeout) {
    ConnectionPool pool = new ConnectionPool();
    OkHttpClient client = builder.connectionPool(pool).readTimeout(timeout).build();
    return new HttpSubject(
        server,
        uri -> {
          Request request = new Request.Builder().url(uri.toString()).build();
          try (Response response = client.newCall(request).execute()) {
            return response.code() + " " + response.body().string();
          }
        },
        pool::evictAll);
  }

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    return subject(BASE.newBuilder(), new WebServer(tls, false), timeout);
  }
}
