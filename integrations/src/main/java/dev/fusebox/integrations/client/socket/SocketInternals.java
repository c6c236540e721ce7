package dev.fusebox.integrations.client.socket;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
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

  SocketInternals(Internals internals) throws ReflectiveOperationException {
    impl = internals.field(Socket.class, "impl");
    delegate = internals.field(delegating, "delegate");
    readLock = internals.field(platform, "readLock");
    close =
        internals
            .lookupIn(SocketImpl.class)
            .findVirtual(SocketImpl.class, "close", methodType(void.class));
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

  /** Whether an interrupt closes a socket that this thread waits on, as it does a virtual one's. */
  static boolean isClosedByInterrupt() {
    return Thread.currentThread().getClass().getName().endsWith("VirtualThread");
  }

  boolean isReadByAnotherThread(SocketImpl socket) {
    if (!platform.isInstance(socket)) {
      return false;
    }
    ReentrantLock lock = (ReentrantLock) readLock.get(socket);
    return lock.isLocked() && !lock.isHeldByCurrentThread();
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
