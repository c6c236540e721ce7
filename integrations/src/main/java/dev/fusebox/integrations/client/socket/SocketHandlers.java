package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.integrations.client.AdmittedWork.Step;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.Hold;
import dev.fusebox.integrations.client.SocketLink;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.client.socket.TimedSocketOperation.Kind;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.HookedSockets;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketImpl;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The hooks on a socket's connect and on its two streams, which lie beneath TLS. */
public final class SocketHandlers implements Handlers {
  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final Internals internals;
  private final HookedSockets hookedSockets;
  private final SocketInternals sockets;
  private final SocketGuards<SocketImpl> guards;
  private final Attachments<Socket, Connection> connections = new Attachments<>();

  /** A connect knows only the platform socket; its streams know the socket that wraps it. */
  private final Attachments<SocketImpl, Connection> connected = new Attachments<>();

  private final Runnable onDown = this::cutThoseThatAreDown;

  public SocketHandlers(
      ClientCalls calls, Targets targets, Internals internals, HookedSockets hookedSockets)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.connects = new ConnectCalls(targets, calls.timer());
    this.internals = internals;
    this.hookedSockets = hookedSockets;
    this.sockets = new SocketInternals(internals);
    this.guards = new SocketGuards<>(calls, sockets::isReadByAnotherThread);
    connects.downFaults().onStart(onDown);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    if (role.equals("connect")) {
      return (self, args) -> connect((SocketImpl) self, (SocketAddress) args[0], (int) args[1]);
    }
    if (role.equals("close")) {
      return (self, args) -> {
        if (calls.heldSlots().any()) {
          calls.heldSlots().release(self);
        }
        return null;
      };
    }
    VarHandle parent = internals.field(hooked, "parent");
    return switch (role) {
      case "read" -> (self, args) -> read((Socket) parent.get(self), args);
      case "write" -> (self, args) -> write((Socket) parent.get(self), args);
      default -> (self, args) -> available((Socket) parent.get(self));
    };
  }

  private @Nullable Exit connect(SocketImpl impl, SocketAddress address, int timeoutMillis) {
    Connection connection = connected.attach(impl, discover(address));
    link(connection, impl, SocketLink.wanted());
    Supplier<@Nullable Exit> hook =
        () -> exchange(connection, impl, () -> timeoutMillis, WireErrors::refused);
    return guards.sending(
        connection.exchanges,
        impl,
        Step.CONNECT,
        () -> underDeadline(Kind.CONNECT, connection, impl, hook));
  }

  private @Nullable Exit write(Socket socket, Object[] args) {
    Connection connection = connection(socket);
    ClientCall call = ClientCall.current();
    if (call != null && !connection.agents) {
      claim(connection, call);
    }
    HttpWrite content = connection.tracedWrite;
    if (content != null && !show(content, connection, args)) {
      connection.tracedWrite = null;
    }
    SocketLink link = SocketLink.wanted();
    if (link != null) {
      link(connection, sockets.platformSocket(socket), link);
    }
    boolean timed = Deadline.current() != null;
    if (!timed) {
      connection.usage.write(null, call);
      if (connection.exchanges == null) {
        return null;
      }
    }
    SocketImpl impl = sockets.platformSocket(socket);
    if (!connection.usage.multiplexed && sockets.isReadByAnotherThread(impl)) {
      connection.usage.multiplexed = true;
    }
    Supplier<@Nullable Exit> hook =
        () ->
            exchange(
                connection,
                impl,
                () -> SocketInternals.timeoutMillis(socket),
                WireErrors::brokenPipe);
    return guards.sending(
        connection.exchanges,
        impl,
        Step.WRITE,
        () -> underDeadline(Kind.WRITE, connection, impl, hook));
  }

  /** Shows the arguments of a stream's write to a trace. False once the traced call has ended. */
  static boolean show(HttpWrite content, Object stream, Object[] args) {
    if (hasRoom(args)) {
      content.wrote(stream, ByteBuffer.wrap((byte[]) args[0], (int) args[1], (int) args[2]));
    }
    return !content.isClosed();
  }

  private void link(Connection connection, SocketImpl impl, @Nullable SocketLink link) {
    if (link != null && !connection.agents) {
      link.link(() -> sockets.cut(impl));
      dependsOn(connection, impl, link.target());
      if (connects.isDown(link.target())) {
        sockets.cut(impl);
      }
    }
  }

  private void dependsOn(Connection connection, SocketImpl impl, Target dependency) {
    if (connection.dependency != dependency) {
      connection.dependency = dependency;
      connected.attach(impl, connection);
    }
  }

  private void cutThoseThatAreDown() {
    for (Object key : connected.keys()) {
      Connection connection = connected.get((SocketImpl) key);
      Target dependency = connection == null ? null : connection.dependency;
      if (dependency != null && connects.isDown(dependency)) {
        sockets.cut((SocketImpl) key);
      }
    }
  }

  private static void claim(Connection connection, ClientCall call) {
    connection.tracedWrite = call.tracedWrite();
    if (connection.exchanges != null) {
      connection.exchanges = null;
      connection.dependency = null;
    }
    if (call.isMultiplexed() && !connection.usage.multiplexed) {
      connection.usage.multiplexed = true;
    }
    call.wroteToSocket();
    connection.expect(call.takeReplyHold());
  }

  /** Counts a connect or write of a {@code tcp:} target, and applies its fault. */
  private @Nullable Exit exchange(
      Connection connection,
      SocketImpl impl,
      IntSupplier timeoutMillis,
      Supplier<Throwable> natural) {
    Exchanges exchanges = connection.exchanges;
    if (exchanges == null) {
      return null;
    }
    ClientCall call = exchanges.writing();
    if (call != null) {
      dependsOn(connection, impl, exchanges.target());
      Throwable error =
          call.fails() ? call.replace(timeoutMillis.getAsInt(), () -> false, natural) : null;
      if (error != null) {
        exchanges.answered(error);
        if (error instanceof SocketException) {
          sockets.close(impl);
        }
        return Answer.throwing(error);
      }
      connection.expect(call.hold());
    }
    return exchanges.afterWrite;
  }

  private @Nullable Exit read(Socket socket, Object[] args) {
    Connection connection = connection(socket);
    connection.usage.read();
    // A reader that waits before there is a request must still meet that request's fault.
    boolean watched = connection.reply != null || connection.exchanges != null;
    if ((!watched && Deadline.current() == null) || !hasRoom(args)) {
      return null;
    }
    SocketImpl impl = sockets.platformSocket(socket);
    if (!watched) {
      return underDeadline(Kind.READ, connection, impl, () -> null);
    }
    ByteBuffer into = ByteBuffer.wrap((byte[]) args[0], (int) args[1], (int) args[2]);
    Read read = new Read(socket, connection, into, calls.timer(), () -> sockets.close(impl));
    return guards.reading(
        connection.exchanges, () -> underDeadline(Kind.READ, connection, impl, read::begin));
  }

  /** Otherwise the read returns or throws at once. */
  static boolean hasRoom(Object[] args) {
    int offset = (int) args[1];
    int length = (int) args[2];
    return args[0] instanceof byte[] bytes
        && offset >= 0
        && length > 0
        && length <= bytes.length - offset;
  }

  private @Nullable Exit available(Socket socket) {
    Connection connection = connections.get(socket);
    HeldReply reply = connection == null ? null : connection.reply;
    if (reply == null || !reply.hidesBytes()) {
      return null;
    }
    return (returned, thrown) ->
        reply.hasArrived() || (returned instanceof Integer waiting && waiting > 0)
            ? Answer.returning(reply.available())
            : null;
  }

  private @Nullable Exit underDeadline(
      Kind kind, Connection connection, SocketImpl impl, Supplier<@Nullable Exit> hook) {
    Deadline deadline = Deadline.current();
    if (deadline == null) {
      return hook.get();
    }
    Exchanges exchanges = connection.exchanges;
    SocketAddress server = exchanges == null ? null : exchanges.server();
    return new TimedSocketOperation(
            deadline, kind, connection.usage, server, () -> sockets.close(impl))
        .around(Hold.isClosedByInterrupt(), hook);
  }

  private Connection connection(Socket socket) {
    Connection known = connections.get(socket);
    if (known != null) {
      return known;
    }
    known = connected.get(sockets.platformSocket(socket));
    if (known == null) {
      known = discover(sockets.isOutgoing(socket) ? socket.getRemoteSocketAddress() : null);
    }
    return connections.attach(socket, known);
  }

  /** Meets a socket: one that connects to an address, or with null one that was accepted. */
  private Connection discover(@Nullable SocketAddress remote) {
    SocketOwner owner =
        remote == null || ClientCall.current() != null
            ? SocketOwner.KNOWN
            : SocketOwner.ofCaller(hookedSockets);
    Exchanges exchanges =
        owner == SocketOwner.OTHER && remote instanceof InetSocketAddress address
            ? new Exchanges(calls, address)
            : null;
    return new Connection(owner == SocketOwner.AGENT, exchanges);
  }
}
