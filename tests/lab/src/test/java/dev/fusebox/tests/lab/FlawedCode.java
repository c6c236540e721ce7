package dev.fusebox.tests.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Code that calls a dependency, with the flaw that its name says. Any other name is sound. */
final class FlawedCode implements Callable<String> {
  private final String name;
  private final String url;
  private final AtomicInteger failures = new AtomicInteger();
  private volatile boolean metSlowness;

  FlawedCode(String name, String url) {
    this.name = name;
    this.url = url;
  }

  @Override
  public String call() throws IOException {
    if (((name.equals("staysbroken") || name.equals("staysdegraded")) && failures.get() > 0)
        || (name.equals("brokenbyslowness") && metSlowness)) {
      throw new IOException("the connection broke earlier");
    }
    if (name.equals("caches") && failures.get() >= 5) {
      return "cached";
    }
    long began = System.nanoTime();
    try {
      String answer = name.equals("twocalls") ? fetch("/first") + fetch("/second") : fetch("");
      pause(name.equals("staysslow") && failures.get() > 0 ? 400 : 0);
      return answer;
    } catch (IOException e) {
      failures.incrementAndGet();
      if (name.equals("swallows")) {
        return "none";
      }
      throw e;
    } finally {
      // The first call is slow anyway, and the probes are held for less than this.
      metSlowness |= failures.get() > 0 && System.nanoTime() - began > 900_000_000;
    }
  }

  /** The guarded call, with the application's own fallback around it. */
  Callable<String> withFallback(Callable<String> guarded) {
    return () -> {
      if (name.endsWith("afteranother")) {
        fetch("/unguarded");
      }
      try {
        return guarded.call();
      } catch (Exception e) {
        switch (name) {
          case "leaks" -> askAgain();
          case "slowfallback" -> pause(400);
          case "fallsback", "swallows", "staysdegraded" -> {}
          default -> throw e;
        }
        return "none";
      }
    };
  }

  private void askAgain() {
    try {
      fetch("");
    } catch (IOException e) {
      // The fallback answers either way.
    }
  }

  private String fetch(String tail) throws IOException {
    try (var in = URI.create(url + tail).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** Waits, and swallows any interrupt. */
  static void pause(long millis) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (end - System.nanoTime() > 0) {
      Thread.interrupted();
      LockSupport.parkNanos(end - System.nanoTime());
    }
  }
}
