package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.scope.Cancelling;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.socket.TimedSocketOperation.Kind;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.net.SocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The hooks on the two methods between which an interrupt closes a channel, for every thread that
 * uses it. A deadline's interrupt is held back in there. Only a network channel that carries this
 * thread's own request is closed, as a socket would be.
 */
public final class ChannelHandlers implements Handlers {
  private final Internals internals;
  private final CancelledTasks cancelled;
  private final Attachments<Channel, Peer> peers = new Attachments<>();

  /** A blocking operation on a channel, from {@code begin()} to {@code end()}. */
  private static final class Blocked extends Scope implements Exit {
    final Object channel;
    final @Nullable Exit operation;
    final @Nullable Exit task;

    Blocked(Object channel, @Nullable Exit operation, @Nullable Exit task) {
      this.task = task;
      this.channel = channel;
      this.operation = operation;
    }

    @Override
    public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown)
        throws Throwable {
      close();
      if (task != null) {
        task.exit(returned, thrown);
      }
      return operation == null ? null : operation.exit(returned, thrown);
    }
  }

  /** What is known of a network channel. Its locks tell which operation a thread is in. */
  private static final class Peer {
    final SocketUsers usage = new SocketUsers();
    final ReentrantLock reading;
    final ReentrantLock writing;

    /** The thread whose request the channel carries. */
    volatile long owner;

    Peer(ReentrantLock reading, ReentrantLock writing) {
      this.reading = reading;
      this.writing = writing;
    }
  }

  public ChannelHandlers(Internals internals, Timer timer) throws ReflectiveOperationException {
    this.internals = internals;
    this.cancelled = new CancelledTasks(timer, internals.field(FutureTask.class, "runner"));
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "begin" -> (self, args) -> begin((Channel) self);
      case "end" ->
          (self, args) ->
              Scope.innermost() instanceof Blocked blocked && blocked.channel == self
                  ? blocked
                  : null;
      default ->
          (self, args) ->
              (boolean) args[0] && Cancelling.isUnderWay()
                  ? cancelled.cancel((FutureTask<?>) self)
                  : null;
    };
  }

  private @Nullable Exit begin(Channel channel) throws Throwable {
    Deadline deadline = Deadline.current();
    Exit operation = isNetwork(channel) ? ownOperation(channel, deadline) : null;
    if (operation instanceof Answer) {
      return operation;
    }
    if (operation == null && deadline != null) {
      operation = Exit.closing(deadline.holdInterrupt());
    }
    Exit task = cancelled.enterChannel();
    if (operation != null || task != null) {
      new Blocked(channel, operation, task).open();
    }
    return null;
  }

  private static boolean isNetwork(Channel channel) {
    return (channel instanceof SocketChannel || channel instanceof DatagramChannel)
        && channel.getClass().getClassLoader() == null;
  }

  /** Null if there is no deadline, or the thread waits for something that it did not ask for. */
  @SuppressWarnings("deprecation") // threadId() needs Java 19.
  private @Nullable Exit ownOperation(Channel channel, @Nullable Deadline deadline)
      throws Throwable {
    Peer peer = peer(channel);
    boolean reads = peer.reading.isHeldByCurrentThread();
    boolean writes = peer.writing.isHeldByCurrentThread();
    Kind kind = reads && writes ? Kind.CONNECT : reads ? Kind.READ : Kind.WRITE;
    long thread = Thread.currentThread().getId();
    if (kind == Kind.WRITE || (kind == Kind.CONNECT && deadline != null)) {
      peer.owner = thread;
    }
    if (kind == Kind.WRITE && peer.reading.isLocked()) {
      peer.usage.multiplexed = true;
    }
    if (deadline != null && peer.owner == thread) {
      return new TimedSocketOperation(
              deadline, kind, peer.usage, server(channel), () -> close(channel))
          .around(true, () -> null);
    }
    if (kind == Kind.WRITE) {
      peer.usage.write(null, null);
    } else {
      peer.usage.read();
    }
    return null;
  }

  private Peer peer(Channel channel) throws ReflectiveOperationException {
    Peer known = peers.get(channel);
    return known != null
        ? known
        : peers.attach(channel, new Peer(lock(channel, "readLock"), lock(channel, "writeLock")));
  }

  private ReentrantLock lock(Channel channel, String name) throws ReflectiveOperationException {
    VarHandle field = internals.field(channel.getClass(), name);
    return (ReentrantLock) field.get(channel);
  }

  private static @Nullable SocketAddress server(Channel channel) {
    try {
      return channel instanceof SocketChannel socket && ClientCall.current() == null
          ? socket.getRemoteAddress()
          : null;
    } catch (IOException closed) {
      return null;
    }
  }

  static void close(Channel channel) {
    try {
      channel.close();
    } catch (IOException alreadyBroken) {
      // Whoever uses the channel next gets an exception of its own.
    }
  }
}
