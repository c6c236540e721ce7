package dev.fusebox.clients.guards;

import dev.fusebox.Retry;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.CloseableHttpClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** An application's methods that retry a request, and know nothing of its headers. */
final class Retried {
  private Retried() {}

  @Retry(failWhen = "isError", backoff = "1ms", budget = 1000)
  static String blocking(Callable<String> request) throws Exception {
    return request.call();
  }

  @Retry(failWhen = "isError", backoff = "1ms", budget = 1000)
  static CompletableFuture<String> future(Callable<String> request) {
    return elsewhere(request);
  }

  @Retry(failWhen = "isError", backoff = "1ms", budget = 1000)
  static Mono<String> mono(Callable<String> request) {
    return Mono.fromCallable(request).subscribeOn(Schedulers.boundedElastic());
  }

  @Retry(backoff = "1ms")
  static String throwing(Callable<String> request) throws Exception {
    String answer = request.call();
    if (isError(answer)) {
      throw new IOException(answer);
    }
    return answer;
  }

  @Retry(failWhen = "isError", backoff = "1ms")
  static CloseableHttpResponse response(CloseableHttpClient client, URI uri) throws IOException {
    HttpGet request = new HttpGet(uri);
    request.setConfig(RequestConfig.custom().setConnectionRequestTimeout(10_000).build());
    return client.execute(request);
  }

  static CompletableFuture<String> elsewhere(Callable<String> request) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return request.call();
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        });
  }

  static boolean isError(String answer) {
    return !answer.startsWith("200");
  }

  static boolean isError(CloseableHttpResponse response) {
    return response.getStatusLine().getStatusCode() != 200;
  }
}
