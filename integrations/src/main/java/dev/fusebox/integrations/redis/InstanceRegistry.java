package dev.fusebox.integrations.redis;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import redis.clients.jedis.CommandArguments;

/** Keeps this instance on one list of instances in Redis, and learns how many are on it. */
final class InstanceRegistry {
  private static final int STAY_SECONDS = 5;

  private final Servers servers;
  private final String key;
  private final Supplier<String> id;
  private final IntConsumer onCount;

  /** The highest of the last few counts stands, since a restarted Redis knows nobody at first. */
  private final int[] counts = new int[4];

  private int next;

  /**
   * Describes a list.
   *
   * @param id this instance's name on it; instances that give the same name count as one
   * @param onCount hears the number of instances, this one included, each time that Redis answers
   */
  InstanceRegistry(Servers servers, String key, Supplier<String> id, IntConsumer onCount) {
    this.servers = servers;
    this.key = key;
    this.id = id;
    this.onCount = onCount;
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
    new ScriptCall(servers, LuaScript.ROSTER, false, key) {
      @Override
      void addArguments(CommandArguments arguments) {
        arguments.add(id.get()).add(seconds);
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
    onCount.accept(Arrays.stream(counts).reduce(1, Math::max));
  }
}
