package dev.fusebox.agent.redis;

import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.CommandArguments;

/** Keeps this instance on Redis's list of instances, and remembers how many there are. */
final class Roster {
  private static final int STAY_SECONDS = 5;

  private final Servers servers;
  private final String key;
  private final String id = UUID.randomUUID().toString();

  /** The highest of the last few counts stands, since a restarted Redis knows nobody at first. */
  private final int[] counts = new int[6];

  private int next;
  private volatile int instances = 1;

  Roster(Servers servers, String keyPrefix) {
    this.servers = servers;
    this.key = keyPrefix + "instances";
  }

  /** The instances last seen, this one included. */
  int instances() {
    return instances;
  }

  /** The future completes when Redis has answered, or will not. */
  CompletableFuture<Void> stay() {
    return sign(STAY_SECONDS);
  }

  CompletableFuture<Void> leave() {
    return sign(0);
  }

  private CompletableFuture<Void> sign(int seconds) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    new ScriptCall(servers, Script.ROSTER, false, key) {
      @Override
      void addArguments(CommandArguments arguments) {
        arguments.add(id).add(seconds);
      }

      @Override
      void answered(long[] numbers) {
        counted((int) numbers[0]);
        done.complete(null);
      }

      @Override
      public void lost() {
        done.complete(null);
      }
    }.start();
    return done;
  }

  private synchronized void counted(int count) {
    counts[next] = count;
    next = (next + 1) % counts.length;
    instances = Arrays.stream(counts).reduce(1, Math::max);
  }
}
