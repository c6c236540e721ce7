package dev.fusebox.clients.http;

import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.WebServer;
import java.net.http.HttpClient;
import java.time.Duration;

public class JdkHttp2IT implements MultiplexedSuite {
  private static final HttpClient CLIENT = JdkHttpClientIT.client(HttpClient.Version.HTTP_2);

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    return JdkHttpClientIT.subject(CLIENT, new WebServer(tls, true), timeout);
  }

  /** Without TLS a connection begins as HTTP/1.1, which has its own comparisons. */
  @Override
  public boolean covers(Scenario scenario) {
    return scenario.tls();
  }
}
