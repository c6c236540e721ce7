package dev.fusebox.clients.http;

import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.time.Duration;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.SSLConnectionSocketFactory;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

public class Apache5IT implements HttpSuite, DeadlineSuite {
  /** The usual strategy, which repeats a 503 once, with a pause that is shorter but still shows. */
  static final DefaultHttpRequestRetryStrategy RETRIES =
      new DefaultHttpRequestRetryStrategy(1, TimeValue.ofMilliseconds(250));

  @Override
  @SuppressWarnings("deprecation") // The one way to set up TLS that every version has.
  public HttpSubject open(boolean tls, Duration timeout) {
    CloseableHttpClient client =
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setSSLSocketFactory(
                        new SSLConnectionSocketFactory(TestCertificate.sslContext()))
                    .build())
            .setDefaultRequestConfig(
                RequestConfig.custom()
                    .setResponseTimeout(Timeout.ofMilliseconds(timeout.toMillis()))
                    .build())
            .setRetryStrategy(RETRIES)
            .build();
    return new HttpSubject(
        new WebServer(tls, false),
        uri ->
            client.execute(
                new HttpGet(uri),
                response -> response.getCode() + " " + EntityUtils.toString(response.getEntity())),
        client);
  }
}
