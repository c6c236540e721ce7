package dev.fusebox.integrations.client.socket;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketImpl;
import java.util.concurrent.locks.ReentrantLock;

/** The private parts of the JDK's sockets. A connection is known by its platform socket. */
final class SocketInternals {
  private final Class<?> delegating = Class.forName("java.net.DelegatingSocketImpl");
  private final Class<?> platform = Class.forName("sun.nio.ch.NioSocketImpl");
  private final VarHandle impl;
  private final VarHandle delegate;
  private final VarHandle readLock;
  private final MethodHandle close;
  private final MethodHandle shutdownInput;
  private final MethodHandle shutdownOutput;

  SocketInternals(Internals internals) throws ReflectiveOperationException {
    impl = internals.field(Socket.class, "impl");
    delegate = internals.field(delegating, "delegate");
    readLock = internals.field(platform, "readLock");
    MethodHandles.Lookup lookup = internals.lookupIn(SocketImpl.class);
    close = lookup.findVirtual(SocketImpl.class, "close", methodType(void.class));
    shutdownInput = lookup.findVirtual(SocketImpl.class, "shutdownInput", methodType(void.class));
    shutdownOutput = lookup.findVirtual(SocketImpl.class, "shutdownOutput", methodType(void.class));
  }

  SocketImpl platformSocket(Socket socket) {
    SocketImpl outer = (SocketImpl) impl.get(socket);
    return delegating.isInstance(outer) ? (SocketImpl) delegate.get(outer) : outer;
  }

  /** Only a socket that was made to connect can go by a proxy; an accepted one cannot. */
  boolean isOutgoing(Socket socket) {
    return delegating.isInstance((SocketImpl) impl.get(socket));
  }

  /** How long a read may wait: 0 for ever, or if the socket is closed. */
  static int timeoutMillis(Socket socket) {
    try {
      return socket.getSoTimeout();
    } catch (SocketException closed) {
      return 0;
    }
  }

  boolean isReadByAnotherThread(SocketImpl socket) {
    if (!platform.isInstance(socket)) {
      return false;
    }
    ReentrantLock lock = (ReentrantLock) readLock.get(socket);
    return lock.isLocked() && !lock.isHeldByCurrentThread();
  }

  /**
   * Ends the connection as a server that goes away does. The socket stays open until its owner
   * finds out: a read, even one that is waiting, meets the end of the stream, and a write fails.
   */
  void cut(SocketImpl socket) {
    try {
      shutdownInput.invokeExact(socket);
      shutdownOutput.invokeExact(socket);
    } catch (Throwable notConnected) {
      // There is nothing to end.
    }
  }

  /** Closes the connection beneath any TLS, whose own closing would wait for the peer. */
  void close(SocketImpl socket) {
    try {
      close.invokeExact(socket);
    } catch (Throwable alreadyBroken) {
      // Whoever uses the socket next gets an exception of its own.
    }
  }
}
