package dev.fusebox.tests.corpus;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Another user, who sends the audited requests in turn and notes each one that fails. */
final class Bystander implements AutoCloseable {
  private static final long PAUSE_MILLIS = 50;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final List<String> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger sent = new AtomicInteger();
  private final String url;
  private final List<Handler> handlers;

  /** Sends each request once, so that the service is warm, and then goes on in the background. */
  Bystander(String url, List<Handler> all) {
    this.url = url;
    this.handlers = all.stream().filter(handler -> !handler.expected().sharesFailures()).toList();
    handlers.forEach(unused -> sendNext());
    failures.clear();
    var unused =
        thread.scheduleWithFixedDelay(this::sendNext, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void sendNext() {
    Handler handler = handlers.get(sent.getAndIncrement() % handlers.size());
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "/" + handler.name()))
            .method(handler.method(), HttpRequest.BodyPublishers.noBody())
            .timeout(Surroundings.PATIENCE)
            .build();
    try {
      int status = client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
      if (status != 200) {
        failures.add(handler.name() + ": " + status);
      }
    } catch (IOException e) {
      failures.add(handler.name() + ": " + e);
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  int sent() {
    return sent.get();
  }

  List<String> failures() {
    return List.copyOf(failures);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
