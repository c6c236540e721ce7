package dev.fusebox.integrations.client.socket;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.AdmittedWork.Step;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.HookedSockets;
import dev.fusebox.integrations.hook.Internals;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@code tcp:} target of each outgoing {@link SocketChannel} that no hooked client owns. A
 * blocking channel is treated as a socket is. On any other no thread waits.
 */
public final class SocketChannelHandlers implements Handlers {
  /** Stands for every channel that is no target. */
  private static final Connection NO_TARGET = new Connection(false, null);

  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final HookedSockets hookedSockets;
  private final ChannelInternals channels;
  private final SocketGuards<SocketChannel> guards;
  private final Attachments<SocketChannel, Connection> connections = new Attachments<>();
  private final Runnable onDown = this::cutThoseThatAreDown;

  /** Until there has been one, a server's reads need not look their channels up. */
  private volatile boolean anyTarget;

  public SocketChannelHandlers(
      ClientCalls calls, Targets targets, Internals internals, HookedSockets hookedSockets)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.connects = new ConnectCalls(targets, calls.timer());
    this.hookedSockets = hookedSockets;
    this.channels = new ChannelInternals(internals);
    this.guards = new SocketGuards<>(calls, channels::isBeingRead);
    connects.downFaults().onStart(onDown);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "connect" -> (self, args) -> connect((SocketChannel) self, args);
      case "finishConnect" -> (self, args) -> finishConnect((SocketChannel) self);
      case "write" -> (self, args) -> write((SocketChannel) self, args);
      case "read" -> (self, args) -> read((SocketChannel) self, args);
      case "readStream" -> (self, args) -> readStream((SocketChannel) self, args);
      case "interest" -> (self, args) -> interest((SocketChannel) self);
      default -> (self, args) -> close((SocketChannel) self);
    };
  }

  private @Nullable Exit connect(SocketChannel channel, Object[] args) {
    if (!channel.isOpen() || channel.isConnected() || channel.isConnectionPending()) {
      return null;
    }
    Connection connection = discover(channel, (SocketAddress) args[0]);
    long timeoutMillis = args.length > 1 ? NANOSECONDS.toMillis((long) args[1]) : 0;
    Exit exit = send(channel, connection, Step.CONNECT, timeoutMillis);
    if (exit instanceof Answer) {
      // As the JDK does after a connect that failed.
      ChannelHandlers.close(channel);
    }
    return exit;
  }

  private @Nullable Exit finishConnect(SocketChannel channel) {
    Exchanges exchanges = channel.isConnectionPending() ? known(channel).exchanges : null;
    return exchanges == null ? null : exchanges.afterWrite;
  }

  private @Nullable Exit write(SocketChannel channel, Object[] args) throws IOException {
    Connection connection = known(channel);
    if (connection == NO_TARGET) {
      if (!channels.mayBeOutgoing(channel) || connections.get(channel) != null) {
        return null;
      }
      // Its connect was not seen: it was accepted, or opened before the agent came.
      boolean outgoing = channel.isOpen() && !ChannelInternals.looksAccepted(channel);
      connection = discover(channel, outgoing ? channel.getRemoteAddress() : null);
    }
    if (connection.exchanges == null
        || (args[0] instanceof ByteBuffer one && !one.hasRemaining())) {
      return null;
    }
    if (ClientCall.current() != null) {
      // It turns out to lie beneath a hooked client.
      connections.put(channel, NO_TARGET);
      return null;
    }
    Exit exit = swallowsWrites(connection) ? null : send(channel, connection, Step.WRITE, 0);
    return swallowsWrites(connection) ? Answer.returning(swallow(args)) : exit;
  }

  private static boolean swallowsWrites(Connection connection) {
    NonBlockingFault fault = connection.unblocked;
    return fault != null && fault.swallowsWrites();
  }

  /** Uses a write's buffers up, and gives what it would return. */
  private static @Nullable Object swallow(Object[] args) {
    if (args[0] instanceof ByteBuffer one) {
      return skip(one);
    }
    if (args[0] instanceof ByteBuffer[] many) {
      long count = 0;
      for (int i = 0; i < (int) args[2]; i++) {
        count += skip(many[(int) args[1] + i]);
      }
      return count;
    }
    return null;
  }

  private static int skip(ByteBuffer buffer) {
    int count = buffer.remaining();
    buffer.position(buffer.limit());
    return count;
  }

  private @Nullable Exit send(
      SocketChannel channel, Connection connection, Step step, long timeoutMillis) {
    Exchanges exchanges = connection.exchanges;
    if (exchanges == null) {
      return null;
    }
    if (!channel.isBlocking()) {
      return apply(exchanges.writingUnblocked(), channel, connection, exchanges, step, 0);
    }
    return guards.sending(
        exchanges,
        channel,
        step,
        () -> apply(exchanges.writing(), channel, connection, exchanges, step, timeoutMillis));
  }

  /** Applies the fault of the call that a connect or a write begins, if it begins one. */
  private Exit apply(
      @Nullable ClientCall call,
      SocketChannel channel,
      Connection connection,
      Exchanges exchanges,
      Step step,
      long timeoutMillis) {
    if (call == null || call.injection() == null) {
      return exchanges.afterWrite;
    }
    Supplier<Throwable> natural =
        step == Step.CONNECT ? WireErrors::refused : WireErrors::brokenPipe;
    if (!call.fails()) {
      // The channel may change its mode before it is read, so either kind of read must find this.
      connection.expect(call.hold());
      if (connection.unblocked == null) {
        connection.unblocked = new NonBlockingFault(call, channels);
      }
    } else if (!channel.isBlocking() && call.injection().delayNanos() > 0) {
      NonBlockingFault fault = new NonBlockingFault(call, channels);
      connection.unblocked = fault;
      fault.failLater(channel, exchanges, natural);
    } else {
      Throwable error = call.replace(timeoutMillis, () -> !channel.isOpen(), natural);
      exchanges.answered(error);
      if (error instanceof IOException) {
        channels.cut(channel);
      }
      return Answer.throwing(Objects.requireNonNull(error));
    }
    return exchanges.afterWrite;
  }

  private @Nullable Exit read(SocketChannel channel, Object[] args) throws Throwable {
    Connection connection = known(channel);
    Exchanges exchanges = connection.exchanges;
    if (exchanges == null) {
      return null;
    }
    if (channel.isBlocking()) {
      return guards.reading(
          exchanges, () -> new BlockingChannelRead(channel, connection, args[0], channels));
    }
    NonBlockingFault fault = connection.unblocked;
    if (fault != null) {
      Answer held = fault.read(channel, args.length == 1 ? (Object) 0 : (Object) 0L);
      if (held != null) {
        return held;
      }
      connection.replyDelivered();
    }
    return exchanges.awaitsReply() ? exchanges.afterRead : null;
  }

  /** A read of the stream that {@link SocketChannel#socket} gives, which has a timeout. */
  private @Nullable Exit readStream(SocketChannel channel, Object[] args) {
    Connection connection = known(channel);
    if (connection.exchanges == null || !channel.isBlocking() || !SocketHandlers.hasRoom(args)) {
      return null;
    }
    ByteBuffer into = ByteBuffer.wrap((byte[]) args[0], (int) args[1], (int) args[2]);
    Runnable close = () -> ChannelHandlers.close(channel);
    Read read = new Read(channel.socket(), connection, into, calls.timer(), close);
    return guards.reading(connection.exchanges, read::begin);
  }

  /** Answers a selector that asks which events it should watch for. */
  private @Nullable Exit interest(SocketChannel channel) {
    NonBlockingFault fault = known(channel).unblocked;
    return fault == null || !fault.hidesInput()
        ? null
        : (events, thrown) ->
            events instanceof Integer all ? Answer.returning(all & ~channels.pollIn) : null;
  }

  private @Nullable Exit close(SocketChannel channel) {
    Connection connection = connections.size() == 0 ? null : connections.remove(channel);
    Exchanges exchanges = connection == null ? null : connection.exchanges;
    if (connection != null && exchanges != null) {
      NonBlockingFault fault = connection.unblocked;
      if (fault != null) {
        fault.cancel();
      }
      // A blocking read or connect ends its call itself, with the exception that it gets.
      if (!channel.isBlocking()
          && !channels.isBeingRead(channel)
          && !channel.isConnectionPending()) {
        exchanges.closed();
      }
      exchanges.releaseSlot();
    }
    return null;
  }

  private Connection known(SocketChannel channel) {
    Connection known = anyTarget ? connections.get(channel) : null;
    return known == null ? NO_TARGET : known;
  }

  /** Meets a channel: one that connects to an address, or with null one that was accepted. */
  private Connection discover(SocketChannel channel, @Nullable SocketAddress remote) {
    Connection connection = NO_TARGET;
    if (remote instanceof InetSocketAddress server
        && ClientCall.current() == null
        && SocketOwner.ofCaller(hookedSockets) == SocketOwner.OTHER) {
      anyTarget = true;
      connection = new Connection(false, new Exchanges(calls, server));
    }
    return connections.attach(channel, connection);
  }

  private void cutThoseThatAreDown() {
    for (Object key : connections.keys()) {
      Exchanges exchanges = known((SocketChannel) key).exchanges;
      if (exchanges != null && connects.isDown(exchanges.target())) {
        channels.cut((SocketChannel) key);
      }
    }
  }
}
