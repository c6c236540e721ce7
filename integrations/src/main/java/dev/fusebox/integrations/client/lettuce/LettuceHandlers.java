package dev.fusebox.integrations.client.lettuce;

import dev.fusebox.core.fault.CallFacts;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.client.ConnectCalls;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.RequestEffects;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import io.lettuce.core.RedisCommandInterruptedException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.CompleteableCommand;
import io.lettuce.core.protocol.DefaultEndpoint;
import io.lettuce.core.protocol.RedisCommand;
import io.lettuce.core.protocol.TransactionalCommand;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.lang.invoke.VarHandle;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The hooks where a command is handed to one server's connection: beneath Lettuce's timeouts and
 * cluster routing, and above its handshake.
 */
public final class LettuceHandlers implements Handlers {
  /** Where an endpoint was last connected. */
  private record Server(SocketAddress address, Target target) {}

  private final ClientCalls calls;
  private final ConnectCalls connects;
  private final Channels channels;
  private final WriteOrder order;
  private final VarHandle channel;
  private final Attachments<DefaultEndpoint, Server> servers = new Attachments<>();

  public LettuceHandlers(ClientCalls calls, Targets targets, Internals internals)
      throws ReflectiveOperationException {
    this.calls = calls;
    this.connects = new ConnectCalls(targets, calls.timer());
    this.channels = new Channels(calls, connects);
    this.order = new WriteOrder(calls.timer());
    this.channel = internals.field(DefaultEndpoint.class, "channel");
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    if (role.equals("registered")) {
      return (self, args) -> {
        channels.registered(((ChannelHandlerContext) args[0]).channel());
        return null;
      };
    }
    return role.equals("one")
        ? (self, args) -> writeOne((DefaultEndpoint) self, args)
        : (self, args) -> writeMany((DefaultEndpoint) self, args);
  }

  private @Nullable Exit writeOne(DefaultEndpoint endpoint, Object[] args) {
    RedisCommand<?, ?, ?> command = (RedisCommand<?, ?, ?>) args[0];
    if (isOurs(command) || order.isWriting(command)) {
      return null;
    }
    if (isGuarded(endpoint)) {
      List<RedisCommand<?, ?, ?>> admitted = admitAll(endpoint, List.of(command));
      return instead(args, admitted.isEmpty() ? null : admitted.get(0));
    }
    RedisCommand<?, ?, ?> written = begin(endpoint, command, null);
    return written == command ? null : instead(args, written);
  }

  private Exit writeMany(DefaultEndpoint endpoint, Object[] args) {
    List<RedisCommand<?, ?, ?>> written = admitAll(endpoint, (Collection<?>) args[0]);
    return instead(args, written.isEmpty() ? null : written);
  }

  private boolean isGuarded(DefaultEndpoint endpoint) {
    Target target = calls.hasGuards() ? target(endpoint) : null;
    return (target != null && calls.isGuarded(target)) || order.hasWaiting(endpoint);
  }

  /** Returns what to write now. If one command must wait for a guard, all are written later. */
  private List<RedisCommand<?, ?, ?>> admitAll(DefaultEndpoint endpoint, Collection<?> commands) {
    List<CompletableFuture<@Nullable RedisCommand<?, ?, ?>>> admitted = new ArrayList<>();
    boolean waits = order.hasWaiting(endpoint);
    for (Object command : commands) {
      CompletableFuture<@Nullable RedisCommand<?, ?, ?>> next =
          admit(endpoint, (RedisCommand<?, ?, ?>) command);
      admitted.add(next);
      waits |= !next.isDone();
    }
    List<RedisCommand<?, ?, ?>> written = new ArrayList<>();
    if (waits) {
      order.writeLater(endpoint, admitted);
      return written;
    }
    for (CompletableFuture<@Nullable RedisCommand<?, ?, ?>> next : admitted) {
      RedisCommand<?, ?, ?> command = next.join();
      if (command != null) {
        written.add(command);
      }
    }
    return written;
  }

  /** Completes with what to write for a command, if anything, once its guards have decided. */
  private CompletableFuture<@Nullable RedisCommand<?, ?, ?>> admit(
      DefaultEndpoint endpoint, RedisCommand<?, ?, ?> command) {
    CompletableFuture<@Nullable RedisCommand<?, ?, ?>> written = new CompletableFuture<>();
    Target target = calls.hasGuards() ? target(endpoint) : null;
    GuardedCall guarded =
        target == null
                || !isCall(command)
                || RequestEffects.isRedisUpkeep(command.getType().toString())
            ? null
            : calls.guard(target, false);
    if (guarded == null) {
      written.complete(begin(endpoint, command, null));
      return written;
    }
    var unused =
        guarded.admitLater(
            yes -> {
              try {
                if (yes) {
                  written.complete(begin(endpoint, command, guarded));
                } else {
                  Throwable ours = guarded.refusal();
                  command.completeExceptionally(
                      new RedisConnectionException(ours.getMessage(), ours));
                }
              } finally {
                written.complete(null);
              }
            });
    return written;
  }

  /**
   * A queued command has no reply of its own: its transaction is one call, the EXEC. If the MULTI
   * alone failed, the commands that follow it would run outside any transaction.
   */
  private static boolean isCall(RedisCommand<?, ?, ?> command) {
    return command.getType() != CommandType.MULTI
        && !(command instanceof TransactionalCommand)
        && !isOurs(command)
        && command instanceof CompleteableCommand;
  }

  /** Writes something else, or with null nothing; the caller gets back what it passed. */
  private static Exit instead(Object[] args, @Nullable Object written) {
    Answer passed = Answer.returning(args[0]);
    if (written == null) {
      return passed;
    }
    args[0] = written;
    return (returned, thrown) -> thrown == null ? passed : null;
  }

  /** Lettuce writes a command again after it has lost its connection. That is no new call. */
  private static boolean isOurs(RedisCommand<?, ?, ?> command) {
    return command instanceof GuardedCommand || command instanceof HeldCommand;
  }

  /** Begins a call, and returns what to write for it, if anything. */
  private @Nullable RedisCommand<?, ?, ?> begin(
      DefaultEndpoint endpoint, RedisCommand<?, ?, ?> command, @Nullable GuardedCall guarded) {
    Target target = target(endpoint);
    if (target != null
        && connects.isDown(target)
        && channel.getVolatile(endpoint) instanceof Channel open) {
      // It was opened before the agent came, or as the fault began.
      var unused = open.close();
    }
    if (target == null || !isCall(command)) {
      return command;
    }
    CallFacts facts =
        ClientCalls.needsFacts(target) ? CallFacts.redis(command.getType().toString()) : null;
    ClientCall call =
        guarded == null
            ? calls.begin(target, facts)
            : guarded.onlyAttempt(() -> calls.begin(target, facts));
    ((CompleteableCommand<?>) command)
        .onComplete((result, thrown) -> call.end(reason(endpoint, thrown)));
    if (guarded == null) {
      return applyFault(command, call, target);
    }
    GuardedCommand<?, ?, ?> timed = new GuardedCommand<>(command, guarded, call);
    guarded.onTimeout(timed::timeOut);
    return applyFault(timed, call, target);
  }

  /** The synchronous API cancels a command that has waited in vain for a connection. */
  private @Nullable Throwable reason(DefaultEndpoint endpoint, @Nullable Throwable thrown) {
    return thrown instanceof CancellationException
            && channel.getVolatile(endpoint) == null
            && !endpoint.isClosed()
        ? WireErrors.refused()
        : thrown;
  }

  private @Nullable RedisCommand<?, ?, ?> applyFault(
      RedisCommand<?, ?, ?> command, ClientCall call, Target target) {
    Injection injection = call.injection();
    Deadline deadline = Deadline.current();
    if (deadline != null) {
      String name = command.getType().toString();
      call.describe(deadline, RequestEffects.redis(target, name, () -> text(command.getArgs())));
    }
    if (deadline != null && call.refusedByDeadline() != null) {
      command.completeExceptionally(
          new RedisCommandInterruptedException(new InterruptedException()));
    } else if (injection == null || injection.isDown()) {
      return command;
    } else if (call.isReplaced()) {
      replace(command, call, target);
    } else {
      return new HeldCommand<>(command, injection, calls.timer());
    }
    // The server must leave the transaction that Lettuce now takes to be over.
    return command.getType() == CommandType.EXEC || command.getType() == CommandType.DISCARD
        ? new Command<>(CommandType.DISCARD, new StatusOutput<>(StringCodec.UTF8))
        : null;
  }

  private static String text(@Nullable CommandArgs<?, ?> arguments) {
    return arguments == null ? "" : arguments.toCommandString();
  }

  private void replace(RedisCommand<?, ?, ?> command, ClientCall call, Target target) {

    Throwable error = Objects.requireNonNull(call.error(() -> serverDown(target)));
    // Lettuce times its commands out by itself.
    Future<?> delay = call.afterDelay(() -> command.completeExceptionally(error));
    ((CompleteableCommand<?>) command).onComplete((result, thrown) -> delay.cancel(false));
  }

  private static Throwable serverDown(Target target) {
    return new RedisConnectionException(
        "Unable to connect to " + target.name().substring("redis:".length()), WireErrors.refused());
  }

  /** Null for an endpoint that has not been connected since the agent came. */
  private @Nullable Target target(DefaultEndpoint endpoint) {
    Server known = servers.get(endpoint);
    Channel open = (Channel) channel.getVolatile(endpoint);
    SocketAddress address = open == null ? null : open.remoteAddress();
    if (address != null && (known == null || !address.equals(known.address()))) {
      channels.add(open);
      known = new Server(address, channels.target(address));
      servers.put(endpoint, known);
    }
    return known == null ? null : known.target();
  }
}
