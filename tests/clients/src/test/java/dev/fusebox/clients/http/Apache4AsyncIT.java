package dev.fusebox.clients.http;

import dev.fusebox.clients.Futures;
import dev.fusebox.clients.HttpSubject;
import dev.fusebox.clients.WebServer;
import dev.fusebox.harness.TestCertificate;
import java.time.Duration;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.nio.client.CloseableHttpAsyncClient;
import org.apache.http.impl.nio.client.HttpAsyncClients;
import org.apache.http.impl.nio.reactor.IOReactorConfig;

public class Apache4AsyncIT implements HttpSuite {
  @Override
  public HttpSubject open(boolean tls, Duration timeout) {
    CloseableHttpAsyncClient client =
        HttpAsyncClients.custom()
            .setSSLContext(TestCertificate.sslContext())
            .setDefaultRequestConfig(Apache4IT.config(timeout))
            // The reactor looks for timeouts only this often: by default, once a second.
            .setDefaultIOReactorConfig(
                IOReactorConfig.custom().setIoThreadCount(1).setSelectInterval(25).build())
            .build();
    client.start();
    return new HttpSubject(
        new WebServer(tls, false),
        uri -> Apache4IT.text(Futures.get(client.execute(new HttpGet(uri), null))),
        client);
  }
}
