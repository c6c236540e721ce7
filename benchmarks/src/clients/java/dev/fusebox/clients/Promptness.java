package dev.fusebox.clients;

import dev.fusebox.TimedOutException;
import dev.fusebox.clients.DeadlineSuite.Guarded;
import dev.fusebox.clients.http.Apache4IT;
import dev.fusebox.clients.http.Apache5IT;
import dev.fusebox.clients.http.JdkHttp2IT;
import dev.fusebox.clients.http.JdkHttpClientIT;
import dev.fusebox.clients.http.OkHttpIT;
import dev.fusebox.clients.http.OkHttpOverHttp2IT;
import dev.fusebox.clients.http.UrlConnectionIT;
import dev.fusebox.clients.jdbc.Database;
import dev.fusebox.clients.jdbc.JdbcIT;
import dev.fusebox.clients.jdbc.Pool;
import dev.fusebox.clients.redis.JedisIT;
import dev.fusebox.clients.socket.PlainSocketIT;
import dev.fusebox.control.FaultSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** For scripts/measure/client-promptness: how soon a timeout and a new fault take effect. */
final class Promptness {
  private static final int ROUNDS = 3;

  private Promptness() {}

  public static void main(String[] args) throws Exception {
    try (Subject subject = new OkHttpIT().open(false, FidelitySuite.PATIENT)) {
      subject.call();
      Agent.INSTANCE.status();
      untilInForce("a client", subject.target(), subject::call);
    }
    untilInForce("a method not yet woven", Promptness.class.getName() + "$Plain#call", Plain::call);
    System.out.printf(
        "%-18s %s%n", "ms, worst", "past a @Timeout, with and without TLS, on each kind of thread");
    for (Subject.Source source :
        List.of(
            new JdkHttpClientIT(),
            new JdkHttp2IT(),
            new UrlConnectionIT(),
            new OkHttpIT(),
            new OkHttpOverHttp2IT(),
            new Apache4IT(),
            new Apache5IT(),
            new PlainSocketIT(),
            new JedisIT(),
            new JdbcIT(Database.POSTGRESQL, Pool.HIKARI))) {
      List<Future<Double>> runs = new ArrayList<>();
      for (ExecutorService threads : DeadlineSuite.threads()) {
        for (boolean tls : List.of(false, true)) {
          Subject subject = source.open(tls, FidelitySuite.PATIENT);
          subject.call();
          runs.add(threads.submit(() -> overshoot(subject)));
        }
      }
      double worst = 0;
      for (Future<Double> run : runs) {
        worst = Math.max(worst, run.get());
      }
      System.out.printf(
          "%-18s %5.1f%n", source.getClass().getSimpleName().replace("IT", ""), worst);
    }
    System.exit(0);
  }

  private static double overshoot(Subject subject) throws Exception {
    double worst = 0;
    try (subject) {
      for (int round = 0; round < ROUNDS; round++) {
        subject.call();
        subject.misbehave(Trouble.TOO_SLOW);
        long start = System.nanoTime();
        try {
          throw new AssertionError("No timeout: " + Guarded.call(subject::call));
        } catch (TimedOutException expected) {
          worst = Math.max(worst, (System.nanoTime() - start) / 1e6 - Guarded.TIMEOUT_MILLIS);
        }
        subject.recover();
      }
    }
    return worst;
  }

  /** From sending the request to the API until a call has failed. */
  private static void untilInForce(String what, String target, Callable<?> call) throws Exception {
    call.call();
    long[] nanos = new long[20];
    for (int i = 0; i < nanos.length; i++) {
      long start = System.nanoTime();
      Agent.Lease fault = Agent.inject(FaultSpec.on(target).naturalError());
      try (fault) {
        if (!fails(call)) {
          throw new AssertionError("The fault on " + what + " was not in force");
        }
        nanos[i] = System.nanoTime() - start;
      }
    }
    double first = nanos[0] / 1e6;
    System.out.printf(
        "a fault on %s is in force after %.1f ms the first time, and %.1f ms in the median%n",
        what, first, CallCost.median(nanos, nanos.length) / 1e6);
  }

  /** Not AssertJ's, whose own loading would be counted in the first fault's time. */
  private static boolean fails(Callable<?> call) {
    try {
      call.call();
      return false;
    } catch (Exception expected) {
      return true;
    }
  }

  private static final class Plain {
    static String call() {
      return "fine";
    }
  }
}
