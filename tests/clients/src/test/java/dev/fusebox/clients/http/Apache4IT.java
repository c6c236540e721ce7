package dev.fusebox.clients.http;

import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.io.IOException;
import java.time.Duration;
import org.apache.http.HttpResponse;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.apache.http.util.EntityUtils;

public class Apache4IT implements HttpSuite, DeadlineSuite {
  static RequestConfig config(Duration timeout) {
    return RequestConfig.custom().setSocketTimeout((int) timeout.toMillis()).build();
  }

  static String text(HttpResponse response) throws IOException {
    return response.getStatusLine().getStatusCode()
        + " "
        + EntityUtils.toString(response.getEntity());
  }

  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    CloseableHttpClient client =
        HttpClients.custom()
            .setSSLContext(TestCertificate.sslContext())
            .setDefaultRequestConfig(config(timeout))
            .build();
    return new HttpSubject(
        new WebServer(tls, false),
        uri -> client.execute(new HttpGet(uri), Apache4IT::text),
        client);
  }
}
