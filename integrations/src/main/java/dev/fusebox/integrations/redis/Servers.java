package dev.fusebox.integrations.redis;

import dev.fusebox.core.time.Clock;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.util.JedisClusterCRC16;

/** The servers that hold the keys, whether one or a cluster, and what is wrong with them. */
final class Servers {
  /** An error reply counts as an outage for this long. */
  private static final long ERROR_NANOS = 1_000_000_000L;

  /** And it is shown for this long, so that a rare one is seen. */
  private static final long ERROR_SHOWN_NANOS = 10 * ERROR_NANOS;

  private record Refusal(String message, long at) {}

  private final RedisUrl url;
  private final Connector connector;
  private final Discovery discovery;
  private final Clock clock;
  private final Runnable onChange;
  private final Map<HostAndPort, Node> nodes = new HashMap<>();
  private volatile @Nullable Node[] owners = {};
  private volatile Set<Node> owning = Set.of();
  private volatile String undiscovered = "not connected yet";
  private volatile @Nullable Refusal refusal;
  private volatile boolean moved;
  private boolean closed;

  Servers(RedisUrl url, Clock clock, Runnable onChange) {
    this.url = url;
    this.connector = new Connector(url);
    this.discovery = new Discovery(url, connector);
    this.clock = clock;
    this.onChange = onChange;
  }

  @Nullable Node nodeFor(byte[] key) {
    @Nullable Node[] current = owners;
    if (current.length <= 1) {
      return current.length == 0 ? null : current[0];
    }
    return current[JedisClusterCRC16.getSlot(key)];
  }

  /** Whether it is plain, without looking at the key, that there is nobody to ask. */
  boolean allDown() {
    @Nullable Node[] current = owners;
    return current.length == 0
        || (current.length == 1 && current[0] != null && current[0].trouble() != null);
  }

  /** The node that a cluster has sent a command on to. */
  @Nullable Node redirected(Node from, HostAndPort target) {
    moved = true;
    return node(Discovery.reachable(target, from.address));
  }

  /** Notes an error reply. */
  void refused(Node from, Throwable error) {
    refusal = new Refusal(connector.describe(from.address, error), clock.nanoTime());
    if (String.valueOf(error.getMessage()).contains("READONLY")) {
      // It is no longer the primary, and its name may lead to the new one by now.
      from.reconnect();
    }
    onChange.run();
  }

  /** Why some calls are not being decided by Redis; null if all are. */
  @Nullable String trouble() {
    Set<Node> current = owning;
    for (Node node : current) {
      String trouble = node.trouble();
      if (trouble != null) {
        return trouble;
      }
    }
    return current.isEmpty() ? undiscovered : errorWithin(ERROR_NANOS);
  }

  @Nullable String recentError() {
    return errorWithin(ERROR_SHOWN_NANOS);
  }

  private @Nullable String errorWithin(long nanos) {
    Refusal last = refusal;
    return last != null && clock.nanoTime() - last.at() < nanos ? last.message() : null;
  }

  /** Probes every server, and follows failovers. It blocks; one thread calls it, regularly. */
  void check() {
    owning.forEach(Node::probe);
    boolean mayHaveMoved = owners.length != 1 || url.hosts.size() > 1;
    if (moved || discovery.mustPoll() || (mayHaveMoved && trouble() != null)) {
      moved = false;
      try {
        assign(discovery.owners());
      } catch (IOException e) {
        undiscovered = String.valueOf(e.getMessage());
      }
    }
  }

  private synchronized void assign(@Nullable HostAndPort[] addresses) {
    @Nullable Node[] assigned = new Node[addresses.length];
    for (int slot = 0; slot < addresses.length; slot++) {
      HostAndPort address = addresses[slot];
      assigned[slot] = address == null ? null : node(address);
    }
    Set<Node> kept = new HashSet<>(Arrays.asList(assigned));
    kept.remove(null);
    owners = assigned;
    owning = kept;
    nodes.values().stream().filter(node -> !kept.contains(node)).forEach(Node::close);
    nodes.values().retainAll(kept);
  }

  private synchronized @Nullable Node node(HostAndPort address) {
    if (closed) {
      return null;
    }
    return nodes.computeIfAbsent(
        address, key -> new Node(key, connector, clock, url.deadlineNanos, onChange).start());
  }

  /** Called by the thread that calls {@link #check}. */
  synchronized void close() {
    closed = true;
    assign(new HostAndPort[0]);
    discovery.close();
  }
}
