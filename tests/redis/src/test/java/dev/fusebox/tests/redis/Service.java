package dev.fusebox.tests.redis;

import dev.fusebox.Cost;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RateLimitedException;
import dev.fusebox.harness.Puppet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** An application with shared limits. Its commands answer how many calls passed. */
public final class Service {
  private Service() {}

  public static void main(String[] args) throws Exception {
    Puppet.serve(Service.class);
  }

  @RateLimited(value = "12/d", shared = true)
  @RateLimited(value = "3/d", per = "user", shared = true)
  static void order(@Key("user") String user) {}

  @RateLimited(value = "10/d", shared = true, algorithm = RateLimited.Algorithm.SLIDING_WINDOW)
  static CompletableFuture<String> upload(@Cost int megabytes) {
    return CompletableFuture.completedFuture("stored");
  }

  @RateLimited(value = "30/d", shared = true)
  static void search() {}

  @RateLimited(value = "300/d", shared = true, name = "mail")
  static void mail() {}

  @RateLimited(value = "1000/d", shared = true)
  static void report() {}

  static long reports(String calls) {
    return passes(calls, Service::report);
  }

  static long orders(String user, String calls) {
    return passes(calls, () -> order(user));
  }

  static long uploads(String megabytes, String calls) {
    return passes(calls, () -> upload(Integer.parseInt(megabytes)).join());
  }

  static long searches(String calls) {
    return passes(calls, Service::search);
  }

  static long mails(String calls) {
    return passes(calls, Service::mail);
  }

  private static long passes(String calls, Runnable call) {
    return IntStream.range(0, Integer.parseInt(calls)).parallel().filter(i -> passes(call)).count();
  }

  private static boolean passes(Runnable call) {
    try {
      call.run();
      return true;
    } catch (RateLimitedException refused) {
      return false;
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof RateLimitedException) {
        return false;
      }
      throw failed;
    }
  }
}
