package dev.fusebox.clients.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Trouble;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.io.InterruptedIOException;
import java.time.Duration;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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

  @ParameterizedTest
  @EnumSource(names = {"DRIPPING", "DRIPPING_CHUNKS"})
  void itsCallTimeoutBoundsADripAsItDoesARealOne(Trouble drip) throws Exception {
    OkHttpClient.Builder client = BASE.newBuilder().callTimeout(drip.delay.dividedBy(4));
    try (HttpSubject subject = subject(client, new WebServer(false, false), PATIENT)) {
      subject.prepareFor(drip);
      assertThatThrownBy(() -> Agent.under(drip.fault(subject.target(), 0), subject::call))
          .isExactlyInstanceOf(InterruptedIOException.class)
          .hasMessage("timeout");
      subject.misbehave(drip);
      assertThatThrownBy(subject::call)
          .isExactlyInstanceOf(InterruptedIOException.class)
          .hasMessage("timeout");
    }
  }
}
