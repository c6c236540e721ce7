package dev.fusebox.tests.lab;

import static dev.fusebox.tests.lab.PlainService.reply;
import static dev.fusebox.tests.lab.PlainService.serve;

import com.sun.net.httpserver.HttpExchange;
import dev.fusebox.RateLimitedException;
import dev.fusebox.RejectedException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/** Serves each of the {@link Specimens} at its name, with the flaws that lie outside a method. */
public final class SpecimenServer {
  private static final AtomicLong REQUESTS = new AtomicLong();
  private static final AtomicLong GATEWAY = new AtomicLong();

  private static final Map<Long, Integer> WINDOWS = new ConcurrentHashMap<>();

  private SpecimenServer() {}

  public static void main(String[] args) throws IOException {
    String downstream = serve(exchange -> reply(exchange, 200, "ok"));
    Specimens specimens = new Specimens(path -> URI.create(downstream + "/" + path));
    System.out.println("listens on " + serve(exchange -> handle(specimens, exchange)));
  }

  private static void handle(Specimens specimens, HttpExchange exchange) throws IOException {
    String name = exchange.getRequestURI().getPath().substring(1);
    try {
      if ((name.equals("behindAGateway") && GATEWAY.incrementAndGet() % 5 == 0)
          || (name.equals("behindAWindow") && !fitsWindow())) {
        reply(exchange, 429, "");
        return;
      }

      Object result = invoke(specimens, name);
      if (name.equals("markerDropped")) {
        exchange.getResponseHeaders().clear();
      }
      reply(exchange, result == null && name.equals("nullFallback") ? 500 : 200, "ok");
    } catch (RateLimitedException e) {
      FlawedCode.pause(name.equals("refusesSlowly") ? 400 : 0);
      reply(
          exchange,
          name.equals("refusesAs500")
              ? 500
              : name.equals("triedTwice") ? secondTry(specimens) : 429,
          "");
    } catch (Throwable e) {
      reply(exchange, e instanceof RejectedException ? 503 : 500, "");
    }
  }

  /** A gateway's own limit of 25 in each second. */
  private static boolean fitsWindow() {
    return WINDOWS.merge(System.currentTimeMillis() / 1000, 1, Integer::sum) <= 25;
  }

  private static int secondTry(Specimens specimens) {
    try {
      specimens.triedTwice();
      return 200;
    } catch (RateLimitedException e) {
      return 429;
    }
  }

  private static Object invoke(Specimens specimens, String name) throws Throwable {
    Method method =
        Arrays.stream(Specimens.class.getDeclaredMethods())
            .filter(m -> m.getName().equals(name))
            .findFirst()
            .orElseThrow();
    String user = name.equals("keyedByRequest") ? "user" + REQUESTS.incrementAndGet() : "ann";
    try {
      Object result =
          method.getParameterCount() == 0
              ? method.invoke(specimens)
              : method.invoke(specimens, user);
      return result instanceof CompletionStage<?> stage
          ? stage.toCompletableFuture().get()
          : result;
    } catch (InvocationTargetException | ExecutionException e) {
      throw e.getCause();
    }
  }
}
