package dev.fusebox.lab.load;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.util.component.LifeCycle;

/** Sends requests one at a time, as {@link LoadGenerator} sends them at a rate. */
public final class SingleRequests implements AutoCloseable {
  private final HttpClient client = LoadGenerator.startClient();

  /**
   * Sends a request. The future never fails: a result says why there was no response.
   *
   * @param number how often the request has been sent before, which fills its placeholders
   */
  public CompletableFuture<LoadResult> send(LoadRequest request, long number, Duration timeout) {
    CompletableFuture<LoadResult> answer = new CompletableFuture<>();
    new Sender(client, request, number)
        .send(number, System.nanoTime(), 0, timeout, answer::complete);
    return answer;
  }

  @Override
  public void close() {
    LifeCycle.stop(client);
  }
}
