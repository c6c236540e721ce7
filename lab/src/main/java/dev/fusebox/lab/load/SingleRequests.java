package dev.fusebox.lab.load;

import dev.fusebox.lab.load.http.Client;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sends requests one at a time, as {@link LoadGenerator} sends them at a rate. */
public final class SingleRequests implements AutoCloseable {
  private final Client client = new Client();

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
    client.close();
  }
}
