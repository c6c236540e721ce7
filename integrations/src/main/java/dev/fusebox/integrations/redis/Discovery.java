package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.integrations.redis.RedisUrl.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** Asks the servers or sentinels of the URL where keys live. It blocks; one thread uses it. */
final class Discovery {
  private final RedisUrl url;
  private final Connector connector;
  private final @Nullable String master;
  private final Set<HostAndPort> informants;
  private @Nullable Connection connection;

  Discovery(RedisUrl url, Connector connector) {
    this.url = url;
    this.connector = connector;
    this.master = url.option(Option.MASTER);
    this.informants = new LinkedHashSet<>(url.hosts);
  }

  /** Whether the answer can change with no error to show it, as after a planned failover. */
  boolean mustPoll() {
    return master != null;
  }

  /**
   * The server for each of a cluster's hash slots, or the one server for all keys.
   *
   * @throws IOException if nobody can say; the message is safe to show
   */
  @Nullable HostAndPort[] owners() throws IOException {
    String failure = "";
    for (HostAndPort informant : new ArrayList<>(informants)) {
      try {
        if (connection == null) {
          connection =
              master == null ? connector.toServer(informant) : connector.toSentinel(informant);
        }
        return master == null ? slots(connection, informant) : primary(connection, master);
      } catch (RuntimeException e) {
        failure = connector.describe(informant, e);
        close();
        informants.remove(informant);
        informants.add(informant);
      } finally {
        if (!mustPoll()) {
          close();
        }
      }
    }
    throw new IOException(failure);
  }

  private static HostAndPort[] primary(Connection sentinel, String master) {
    sentinel.sendCommand(Protocol.Command.SENTINEL, "get-master-addr-by-name", master);
    List<String> address = sentinel.getMultiBulkReply();
    if (address == null || address.isEmpty()) {
      throw new IllegalStateException("Sentinel knows no master named " + master);
    }
    return new HostAndPort[] {new HostAndPort(address.get(0), Integer.parseInt(address.get(1)))};
  }

  private @Nullable HostAndPort[] slots(Connection server, HostAndPort informant) {
    List<Object> ranges;
    try {
      server.sendCommand(Protocol.Command.CLUSTER, "SLOTS");
      ranges = server.getObjectMultiBulkReply();
    } catch (JedisDataException notACluster) {
      return new HostAndPort[] {informant};
    }
    @Nullable HostAndPort[] owners = new HostAndPort[Protocol.CLUSTER_HASHSLOTS];
    Set<HostAndPort> known = new LinkedHashSet<>(url.hosts);
    for (Object item : ranges) {
      List<?> range = (List<?>) item;
      int first = ((Long) range.get(0)).intValue();
      int last = ((Long) range.get(1)).intValue();
      Arrays.fill(owners, first, last + 1, address(range.get(2), informant));
      range.subList(2, range.size()).forEach(node -> known.add(address(node, informant)));
    }
    if (ranges.isEmpty()) {
      throw new IllegalStateException("the cluster has no slots assigned");
    }
    informants.retainAll(known);
    informants.addAll(known);
    return owners;
  }

  private static HostAndPort address(Object node, HostAndPort informant) {
    List<?> fields = (List<?>) node;
    String host = fields.get(0) instanceof byte[] name ? new String(name, UTF_8) : "";
    return reachable(new HostAndPort(host, ((Long) fields.get(1)).intValue()), informant);
  }

  /** A node that does not know a host leaves it empty, which stands for its own. */
  static HostAndPort reachable(HostAndPort named, HostAndPort informant) {
    return named.getHost().isEmpty()
        ? new HostAndPort(informant.getHost(), named.getPort())
        : named;
  }

  void close() {
    Connector.drop(connection);
    connection = null;
  }
}
