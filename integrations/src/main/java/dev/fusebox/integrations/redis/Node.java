package dev.fusebox.integrations.redis;

import dev.fusebox.core.AgentThread;
import dev.fusebox.core.Log;
import dev.fusebox.core.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * One Redis server: a connection, the thread that pipelines commands over it, and whether it is
 * answering. A command is written at most once, however the connection breaks.
 */
final class Node {
  private static final int MOST_QUEUED = 20_000;
  private static final int MOST_PIPELINED = 256;
  private static final int MISSES_FOR_AN_OUTAGE = 3;

  final HostAndPort address;
  private final Connector connector;
  private final Clock clock;
  private final long deadlineNanos;
  private final Runnable onChange;
  private final BlockingQueue<Command> queue = new LinkedBlockingQueue<>(MOST_QUEUED);
  private final AtomicInteger misses = new AtomicInteger();
  private final Ping ping = new Ping();
  private final Thread thread = new AgentThread("redis-node", this::serve);
  private volatile @Nullable Connection connection;
  private volatile @Nullable String trouble;
  private volatile boolean closed;

  Node(HostAndPort address, Connector connector, Clock clock, long deadline, Runnable onChange) {
    this.address = address;
    this.connector = connector;
    this.clock = clock;
    this.deadlineNanos = deadline;
    this.onChange = onChange;
  }

  /** Starts the thread, and connects. */
  Node start() {
    thread.start();
    probe();
    return this;
  }

  /** Why calls should not wait for this server; null if they may. */
  @Nullable String trouble() {
    return trouble;
  }

  void send(Command command) {
    if (!queue.offer(command) || (closed && queue.remove(command))) {
      command.lost();
    }
  }

  /** Finds out whether the server answers in time, with no caller waiting. */
  void probe() {
    if (ping.pending.compareAndSet(false, true)) {
      send(ping);
    }
  }

  /** Notes that a reply took longer than the deadline. */
  void missedDeadline() {
    if (misses.incrementAndGet() >= MISSES_FOR_AN_OUTAGE && trouble == null) {
      setTrouble(address + ": no answer within " + deadlineNanos / 1_000_000 + " ms");
    }
  }

  /** Has the next command open a new connection. Only for the node's own thread. */
  void reconnect() {
    Connector.drop(connection);
    connection = null;
  }

  private void serve() {
    List<Command> batch = new ArrayList<>();
    try {
      while (!closed) {
        batch.add(queue.take());
        queue.drainTo(batch, MOST_PIPELINED - 1);
        exchange(batch);
        batch.clear();
      }
    } catch (InterruptedException e) {
      // Closed.
    } finally {
      closed = true;
      reconnect();
      for (Command left = queue.poll(); left != null; left = queue.poll()) {
        left.lost();
      }
    }
  }

  private void exchange(List<Command> batch) {
    List<Command> sent = new ArrayList<>(batch.size());
    int taken = 0;
    Iterator<Object> replies;
    try {
      Connection open = connected();
      long start = clock.nanoTime();
      int expected = 0;
      while (taken < batch.size()) {
        Command command = batch.get(taken++);
        if (command.abandoned()) {
          command.lost();
        } else {
          sent.add(command);
          expected += write(open, command);
        }
      }
      replies = open.getMany(expected).iterator();
      if (expected > 0) {
        answeredAfter(clock.nanoTime() - start);
      }
    } catch (RuntimeException e) {
      reconnect();
      setTrouble(connector.describe(address, e));
      sent.forEach(Command::lost);
      batch.subList(taken, batch.size()).forEach(Command::lost);
      return;
    }
    for (Command command : sent) {
      if (command.asking()) {
        replies.next();
      }
      try {
        command.replied(this, replies.next());
      } catch (RuntimeException e) {
        // A key's own equals may throw. That call ends at its deadline; the others go on.
        Log.warn("cannot use a reply from Redis: " + e);
      }
    }
  }

  private Connection connected() {
    Connection open = connection;
    if (open == null) {
      open = connector.toServer(address);
      connection = open;
      // If this is refused, so is the script, and that error is reported.
      open.sendCommand(Protocol.Command.SCRIPT, "LOAD", LuaScript.LIMIT.source());
      open.getMany(1);
    }
    return open;
  }

  private static int write(Connection open, Command command) {
    if (command.asking()) {
      open.sendCommand(Protocol.Command.ASKING);
    }
    open.sendCommand(command.arguments());
    return command.asking() ? 2 : 1;
  }

  private void answeredAfter(long nanos) {
    if (nanos > deadlineNanos) {
      missedDeadline();
      // The delay may have been a pause of this JVM, and be over already.
      probe();
    } else {
      misses.set(0);
      if (trouble != null) {
        setTrouble(null);
      }
    }
  }

  private void setTrouble(@Nullable String cause) {
    trouble = cause;
    onChange.run();
  }

  /** Ends the thread, once the commands on the wire have their replies or have timed out. */
  void close() {
    closed = true;
    thread.interrupt();
  }

  private static final class Ping implements Command {
    final AtomicBoolean pending = new AtomicBoolean();

    @Override
    public CommandArguments arguments() {
      return new CommandArguments(Protocol.Command.PING);
    }

    @Override
    public void replied(Node node, @Nullable Object reply) {
      pending.set(false);
    }

    @Override
    public void lost() {
      pending.set(false);
    }
  }
}
