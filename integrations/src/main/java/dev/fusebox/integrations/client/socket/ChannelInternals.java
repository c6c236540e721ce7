package dev.fusebox.integrations.client.socket;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.hook.Internals;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.AbstractSelectableChannel;
import java.util.concurrent.locks.ReentrantLock;

/** The private parts of the JDK's socket channels. */
final class ChannelInternals {
  /** The lowest port that common systems choose for an outgoing connection. */
  private static final int FIRST_EPHEMERAL_PORT = 32_768;

  /** The bit by which a selector is told to watch for something to read. */
  final int pollIn;

  private final int bothWays;
  private final VarHandle descriptor;
  private final VarHandle localAddress;
  private final VarHandle stateLock;
  private final VarHandle readLock;
  private final VarHandle connectionReset;
  private final VarHandle keys;
  private final MethodHandle pollNow;
  private final MethodHandle shutdown;
  private final MethodHandle setEventOps;

  ChannelInternals(Internals internals) throws ReflectiveOperationException {
    Class<?> channel = Class.forName("sun.nio.ch.SocketChannelImpl");
    descriptor = internals.field(channel, "fd");
    localAddress = internals.field(channel, "localAddress");
    stateLock = internals.field(channel, "stateLock");
    readLock = internals.field(channel, "readLock");
    connectionReset = internals.field(channel, "connectionReset");
    keys = internals.field(AbstractSelectableChannel.class, "keys");
    Class<?> net = Class.forName("sun.nio.ch.Net");
    MethodHandles.Lookup lookup = internals.lookupIn(net);
    pollIn = (short) internals.field(net, "POLLIN").get();
    bothWays = (int) internals.field(net, "SHUT_RDWR").get();
    pollNow =
        lookup.findStatic(net, "pollNow", methodType(int.class, FileDescriptor.class, int.class));
    shutdown =
        lookup.findStatic(net, "shutdown", methodType(void.class, FileDescriptor.class, int.class));
    Class<?> selector = Class.forName("sun.nio.ch.SelectorImpl");
    Class<?> key = Class.forName("sun.nio.ch.SelectionKeyImpl");
    setEventOps =
        internals
            .lookupIn(selector)
            .findVirtual(selector, "setEventOps", methodType(void.class, key));
  }

  /** False for what is plainly a server's end of a connection. It makes no system call. */
  boolean mayBeOutgoing(SocketChannel channel) {
    return (SocketAddress) localAddress.get(channel) instanceof InetSocketAddress local
        && local.getPort() >= FIRST_EPHEMERAL_PORT;
  }

  /**
   * A channel does not say whether it was accepted. But a listening socket has {@code SO_REUSEADDR}
   * and passes it on, and a socket that connects has it only if asked.
   */
  static boolean looksAccepted(SocketChannel channel) throws IOException {
    return channel.getOption(StandardSocketOptions.SO_REUSEADDR);
  }

  boolean isBeingRead(SocketChannel channel) {
    return ((ReentrantLock) readLock.get(channel)).isLocked();
  }

  /** Whether a read would find bytes, the stream's end or an error. */
  boolean isReadable(SocketChannel channel) throws Throwable {
    synchronized ((Object) stateLock.get(channel)) {
      return !channel.isOpen()
          || (int) pollNow.invokeExact((FileDescriptor) descriptor.get(channel), pollIn) != 0;
    }
  }

  /**
   * Ends the connection as a server that goes away does. The channel stays open until its owner
   * finds out: a selector wakes, a read meets the end of the stream, and a write fails.
   */
  void cut(SocketChannel channel) {
    // Under this lock the descriptor of an open channel cannot be given to another.
    synchronized ((Object) stateLock.get(channel)) {
      try {
        if (channel.isOpen()) {
          shutdown.invokeExact((FileDescriptor) descriptor.get(channel), bothWays);
        }
      } catch (Throwable notConnected) {
        // There is nothing to end.
      }
    }
  }

  /** As {@link #cut}, and every later read throws as it does after a reset. */
  void reset(SocketChannel channel) {
    connectionReset.set(channel, true);
    cut(channel);
  }

  /** Has the channel's selectors ask it again which events they should watch for. */
  void refreshSelectors(SocketChannel channel) {
    SelectionKey[] registered = (SelectionKey[]) keys.get(channel);
    for (SelectionKey key : registered == null ? new SelectionKey[0] : registered) {
      try {
        if (key != null && key.isValid()) {
          setEventOps.invoke(key.selector(), key);
          key.selector().wakeup();
        }
      } catch (Throwable closed) {
        // A selector that has been closed watches nothing.
      }
    }
  }
}
