package dev.fusebox.integrations.client.jedis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.AdmittedWork.Step;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.ConnectCalls.Waiter;
import dev.fusebox.integrations.client.RequestEffects;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.commands.ProtocolCommand;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** A call begins where a connection writes a command, and ends where it reads that reply. */
public final class JedisHandlers implements Handlers {
  /** These set a connection up. They would use up faults that are meant for the first command. */
  private static final Set<String> HANDSHAKE =
      Set.of("HELLO", "AUTH", "CLIENT", "SELECT", "READONLY");

  private static final String UNKNOWN = "unknown";

  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final JedisGuards guards;
  private final VarHandle socket;
  private final VarHandle socketFactory;
  private final VarHandle hostAndPort;
  private final Attachments<Connection, Replies> replies = new Attachments<>();

  public JedisHandlers(ClientCalls calls, Targets targets, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    guards = new JedisGuards(calls);
    this.connects = new ConnectCalls(targets, calls.timer());
    socket = internals.field(Connection.class, "socket");
    socketFactory = internals.field(Connection.class, "socketFactory");
    hostAndPort = internals.field(DefaultJedisSocketFactory.class, "hostAndPort");
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "send" -> (self, args) -> send((Connection) self, (CommandArguments) args[0]);
      case "read" -> (self, args) -> read((Connection) self);
      case "connect" -> (self, args) -> connect((Connection) self);
      default -> (self, args) -> flush((Connection) self);
    };
  }

  /** Jedis calls this before every command. A pool calls it for a connection that has none yet. */
  private @Nullable Exit connect(Connection connection) {
    if (connection.isConnected()) {
      return null;
    }
    Replies awaited = replies.get(connection);
    if (awaited != null) {
      awaited.socket.link(null);
    }
    String address = address(connection);
    if (address.equals(UNKNOWN)) {
      return null;
    }
    Target target = calls.target("redis:" + address);
    boolean partOfCall = awaited != null && awaited.any();
    Answer refusal = partOfCall ? null : guards.admitConnect(target);
    return refusal != null
        ? refusal
        : guards.around(target, Step.CONNECT, () -> open(connection, target, partOfCall));
  }

  private @Nullable Exit open(Connection connection, Target target, boolean partOfCall) {
    if (!connects.isDown(target)) {
      return partOfCall ? null : connects.upkeep(target, Waiter.CALLER);
    }
    Throwable refused = serverDown(target);
    connection.setBroken();
    if (!partOfCall) {
      connects.failed(target, Waiter.CALLER, calls.timer().nanoTime(), refused);
    }
    return Answer.throwing(refused);
  }

  private @Nullable Exit send(Connection connection, CommandArguments arguments) {
    Replies awaited = awaited(connection);
    String command = name(arguments.getCommand());
    if (command.endsWith("SUBSCRIBE") || command.equals("MONITOR")) {
      // What comes back is a stream of messages, not a reply.
      return null;
    }
    if (HANDSHAKE.contains(command)) {
      awaited.expectUncounted();
      return awaited;
    }
    Answer refusal = guards.admit(connection, awaited, command);
    if (refusal != null) {
      return refusal;
    }
    awaited.sending(command);
    ClientCall call =
        calls.begin(
            awaited.target,
            ClientCalls.needsFacts(awaited.target) ? CallFacts.redis(command) : null);
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      call.describe(deadline, RequestEffects.redis(awaited.target, command, () -> text(arguments)));
    }
    IOException late = deadline == null ? null : call.refusedByDeadline();
    if (late == null && !call.isReplaced()) {
      awaited.expect(call);
      return awaited;
    }

    return guards.around(
        awaited.target, Step.REPLY, () -> withhold(connection, awaited, command, call, late));
  }

  /** Fails a command unsent, for a fault or, if it is {@code late}, for a method's deadline. */
  private @Nullable Answer withhold(
      Connection connection,
      Replies awaited,
      String command,
      ClientCall call,
      @Nullable IOException late) {
    Deadline deadline = Deadline.current();
    IOException cutShort =
        late != null ? late : call.awaitDelay(connection.getSoTimeout(), () -> false);
    Throwable error =
        cutShort == null
            ? call.error(() -> serverDown(awaited.target))
            : new JedisConnectionException(cutShort);
    call.end(error);
    // Its pool must not lend out a connection that has unread replies, an open transaction, or
    // clean-up that was refused.
    boolean unclean = deadline != null && late != null && !deadline.useGrace();
    if (unclean
        || connects.isDown(awaited.target)
        || awaited.any()
        || command.equals("EXEC")
        || command.equals("DISCARD")) {
      connection.setBroken();
      awaited.fail(error);
    }
    if (command.equals("MULTI")) {
      awaited.inTransaction = false;
    }
    awaited.releaseSlotIfIdle();
    return error == null ? null : Answer.throwing(error);
  }

  private @Nullable Exit flush(Connection connection) {
    Replies awaited = replies.get(connection);
    return awaited == null ? null : awaited.socket.during(awaited);
  }

  private static String name(ProtocolCommand command) {
    return command instanceof Protocol.Command known
        ? known.name()
        : new String(command.getRaw(), ISO_8859_1).toUpperCase(Locale.ROOT);
  }

  private static String text(CommandArguments arguments) {
    StringBuilder text = new StringBuilder();
    arguments.forEach(word -> text.append(new String(word.getRaw(), ISO_8859_1)).append(' '));
    return text.toString();
  }

  private static Throwable serverDown(Target target) {
    String address = target.name().substring("redis:".length());
    return new JedisConnectionException(
        "Failed to connect to " + address + ".", WireErrors.refused());
  }

  /** The replies of the connection's present socket; a connection may close and open another. */
  private Replies awaited(Connection connection) {
    Replies known = replies.get(connection);
    if (known == null || (known.any() && !connection.isConnected())) {
      known = new Replies(calls.target("redis:" + address(connection)));
      replies.put(connection, known);
    }
    return known;
  }

  private String address(Connection connection) {
    if (socketFactory.get(connection) instanceof DefaultJedisSocketFactory factory
        && hostAndPort.get(factory) instanceof HostAndPort server) {
      return ClientCalls.address(server.getHost(), server.getPort());
    }
    return socket.get(connection) instanceof Socket open
            && open.getRemoteSocketAddress() instanceof InetSocketAddress server
        ? ClientCalls.address(server)
        : UNKNOWN;
  }

  private @Nullable Exit read(Connection connection) {
    Replies awaited = replies.get(connection);
    ClientCall call = awaited == null ? null : awaited.next();
    if (awaited == null || call == null) {
      return awaited;
    }
    return calls.isGuarded(awaited.target)
        ? guards.around(awaited.target, Step.REPLY, () -> reply(connection, awaited, call))
        : reply(connection, awaited, call);
  }

  private Exit reply(Connection connection, Replies awaited, ClientCall call) {
    long start = call.holdsReply() ? calls.timer().nanoTime() : 0;
    return (returned, thrown) -> {
      boolean arrived = thrown == null || thrown instanceof JedisDataException;
      IOException lost = call.holdsReply() && arrived ? holdReply(call, connection, start) : null;
      if (lost == null) {
        call.end(thrown);
        return awaited.exit(returned, thrown);
      }
      JedisConnectionException error = new JedisConnectionException(lost);
      connection.setBroken();
      if (call.resets()) {
        awaited.socket.cut();
      }
      call.end(error);
      awaited.fail(error);
      return Answer.throwing(error);
    };
  }

  /** Waits as the read would have for a slow server. Returns what the socket would have thrown. */
  private @Nullable IOException holdReply(ClientCall call, Connection connection, long start) {
    Socket open = (Socket) socket.get(connection);
    try {

      long waited = (calls.timer().nanoTime() - start) / 1_000_000;
      return call.awaitReply(open.getSoTimeout(), waited, open::isClosed);
    } catch (SocketException closed) {
      return closed;
    }
  }
}
