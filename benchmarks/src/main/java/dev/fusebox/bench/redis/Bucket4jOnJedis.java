package dev.fusebox.bench.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.distributed.proxy.ClientSideConfig;
import io.github.bucket4j.distributed.proxy.generic.compare_and_swap.AbstractCompareAndSwapBasedProxyManager;
import io.github.bucket4j.distributed.proxy.generic.compare_and_swap.AsyncCompareAndSwapOperation;
import io.github.bucket4j.distributed.proxy.generic.compare_and_swap.CompareAndSwapOperation;
import io.github.bucket4j.distributed.remote.RemoteBucketState;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import redis.clients.jedis.Jedis;

/**
 * Bucket4j's own compare-and-swap engine, bound to Redis as its Jedis module binds it: a GET, and a
 * script that swaps the state. This binding is a little cheaper than that one, as it calls its
 * script by digest, sets no expiry and borrows from no pool.
 */
final class Bucket4jOnJedis extends AbstractCompareAndSwapBasedProxyManager<String> {
  private static final String SWAP =
      """
      if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
      redis.call('SET', KEYS[1], ARGV[2])
      return 1
      """;

  @SuppressWarnings("ThreadLocalUsage") // Each instance has its own server.
  private final ThreadLocal<Jedis> redis;

  private final byte[] swap;

  Bucket4jOnJedis(int port) {
    super(ClientSideConfig.getDefault());
    redis = ThreadLocal.withInitial(() -> new Jedis("127.0.0.1", port));
    swap = redis.get().scriptLoad(SWAP).getBytes(UTF_8);
  }

  @Override
  protected CompareAndSwapOperation beginCompareAndSwapOperation(String name) {
    byte[] key = name.getBytes(UTF_8);
    return new CompareAndSwapOperation() {
      @Override
      public Optional<byte[]> getStateData(Optional<Long> timeout) {
        return Optional.ofNullable(redis.get().get(key));
      }

      @Override
      public boolean compareAndSwap(
          byte[] before, byte[] after, RemoteBucketState state, Optional<Long> timeout) {
        byte[] expected = before == null ? new byte[0] : before;
        return redis.get().evalsha(swap, 1, key, expected, after).equals(1L);
      }
    };
  }

  @Override
  public void removeProxy(String name) {
    redis.get().del(name);
  }

  @Override
  public boolean isAsyncModeSupported() {
    return false;
  }

  @Override
  protected AsyncCompareAndSwapOperation beginAsyncCompareAndSwapOperation(String name) {
    throw new UnsupportedOperationException();
  }

  @Override
  protected CompletableFuture<Void> removeAsync(String name) {
    throw new UnsupportedOperationException();
  }
}
