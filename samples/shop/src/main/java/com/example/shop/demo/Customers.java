package com.example.shop.demo;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gentle traffic for the shops whose URLs are the arguments. The system property {@code browsing}
 * sets how often each is asked for its products, in requests a second.
 */
public final class Customers {
  private record Habit(String method, String path, int perSecond) {}

  private Customers() {}

  @SuppressWarnings("FutureReturnValueIgnored") // Customers go on whatever the answers are.
  public static void main(String[] shops) {
    List<Habit> habits =
        List.of(
            new Habit("POST", "/orders/USER/42", 8),
            new Habit("GET", "/products", Integer.getInteger("browsing", 10)),
            new Habit("GET", "/search?q=tea", 4),
            new Habit("GET", "/recommendations/USER", 3),
            new Habit("GET", "/delivery/42", 2),
            new Habit("GET", "/reports", 1));
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    for (String shop : shops) {
      for (Habit habit : habits) {
        clock.scheduleAtFixedRate(
            () -> http.sendAsync(request(shop, habit), HttpResponse.BodyHandlers.discarding()),
            0,
            1_000_000 / habit.perSecond(),
            MICROSECONDS);
      }
    }
  }

  private static HttpRequest request(String shop, Habit habit) {
    String user = Integer.toString(ThreadLocalRandom.current().nextInt(1000));
    return HttpRequest.newBuilder(URI.create(shop + habit.path().replace("USER", user)))
        .method(habit.method(), HttpRequest.BodyPublishers.noBody())
        .timeout(Duration.ofSeconds(10))
        .build();
  }
}
