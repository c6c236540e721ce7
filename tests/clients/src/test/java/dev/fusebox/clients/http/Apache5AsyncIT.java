package dev.fusebox.clients.http;

import dev.fusebox.clients.Futures;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.time.Duration;
import org.apache.hc.client5.http.async.methods.SimpleHttpResponse;
import org.apache.hc.client5.http.async.methods.SimpleRequestBuilder;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.client5.http.impl.nio.PoolingAsyncClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.ClientTlsStrategyBuilder;
import org.apache.hc.core5.http.nio.ssl.TlsStrategy;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.reactor.ssl.TlsDetails;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** With TLS this client speaks HTTP/2, and without it HTTP/1.1. */
public class Apache5AsyncIT implements HttpSuite {
  @SuppressWarnings("deprecation") // On JDK 17, version 5.1 must be told the negotiated protocol.
  private static final TlsStrategy TLS =
      ClientTlsStrategyBuilder.create()
          .setSslContext(TestCertificate.sslContext())
          .setTlsDetailsFactory(
              engine -> new TlsDetails(engine.getSession(), engine.getApplicationProtocol()))
          .build();

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    CloseableHttpAsyncClient client =
        HttpAsyncClients.custom()
            .setConnectionManager(
                PoolingAsyncClientConnectionManagerBuilder.create().setTlsStrategy(TLS).build())
            // The reactor looks for timeouts only this often: by default, once a second.
            .setIOReactorConfig(
                IOReactorConfig.custom()
                    .setIoThreadCount(1)
                    .setSoTimeout(Timeout.ofMilliseconds(timeout.toMillis()))
                    .setSelectInterval(TimeValue.ofMilliseconds(25))
                    .build())
            .setRetryStrategy(Apache5IT.RETRIES)
            .build();
    client.start();
    return new HttpSubject(
        new WebServer(tls, tls),
        uri -> {
          SimpleHttpResponse response =
              Futures.get(client.execute(SimpleRequestBuilder.get(uri).build(), null));
          return response.getCode() + " " + response.getBodyText();
        },
        () -> client.close(CloseMode.IMMEDIATE));
  }
}
