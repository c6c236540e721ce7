package dev.fusebox.clients.http;

import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.Observation;
import dev.fusebox.clients.Scenario;
import dev.fusebox.clients.Trouble;
import dev.fusebox.clients.WebServer;
import java.time.Duration;
import java.util.List;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

public class OkHttpOverHttp2IT implements MultiplexedSuite {
  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    OkHttpClient.Builder builder = OkHttpIT.BASE.newBuilder();
    if (!tls) {
      builder.protocols(List.of(Protocol.H2_PRIOR_KNOWLEDGE));
    }
    return OkHttpIT.subject(builder, new WebServer(tls, true), timeout);
  }

  /** Only the one stream fails, so OkHttp does not repeat the request on a new connection. */
  @Override
  public Observation expected(Scenario scenario, Observation real) {
    return scenario.trouble() == Trouble.RESET
        ? real.withReceived(1)
        : MultiplexedSuite.super.expected(scenario, real);
  }
}
