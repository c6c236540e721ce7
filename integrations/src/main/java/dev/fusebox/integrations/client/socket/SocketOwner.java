package dev.fusebox.integrations.client.socket;

import dev.fusebox.integrations.hook.HookedSockets;
import java.net.Socket;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Which code opened a socket, which decides how the socket hooks treat it. */
enum SocketOwner {
  /** The agent's own, which is left alone. */
  AGENT,
  /** That of a client with hooks of its own, or of a server: under deadlines, but no target. */
  KNOWN,
  /** Anybody else's: a {@code tcp:} target. */
  OTHER;

  private static final ClassLoader AGENT_LOADER = SocketOwner.class.getClassLoader();
  private static final StackWalker STACK =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private static final List<String> PLUMBING =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "okio.",
          "kotlin.",
          "dev.fusebox.agent.hook.",
          "dev.fusebox.integrations.hook.",
          "dev.fusebox.integrations.client.");

  /** A driver's types. Connector/J cancels a query that timed out through a bare session. */
  private static final Set<String> JDBC =
      Set.of(
          "java.sql.Driver",
          "java.sql.Connection",
          "java.sql.Statement",
          "java.sql.ResultSet",
          "com.mysql.cj.NativeSession");

  /** Asked of every frame of every connect, so it is remembered. */
  private static final ClassValue<Boolean> IS_JDBC =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isJdbc(type);
        }
      };

  /**
   * Judges from the stack, for a socket that is first seen outside any client's call: on a pool's
   * own thread, or in the middle of a reply that began before the agent came.
   */
  static SocketOwner ofCaller(HookedSockets hooked) {
    return STACK.walk(stack -> of(stack, hooked));
  }

  private static SocketOwner of(Stream<StackWalker.StackFrame> stack, HookedSockets hooked) {
    boolean nearest = true;
    for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackWalker.StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      // The farewell of TLS is no call, whoever's idle connection this was.
      if (closes(frame)
          || IS_JDBC.get(type)
          || (nearest && type.getClassLoader() != AGENT_LOADER && hooked.areUsedBy(type))) {
        return KNOWN;
      }
      if (nearest && !startsWithAny(type.getName(), PLUMBING)) {
        if (type.getClassLoader() == AGENT_LOADER) {
          return AGENT;
        }
        // A client further up only called back into the code that owns this socket.
        nearest = false;
      }
    }
    return OTHER;
  }

  /** Whether this thread is closing a socket, for which TLS writes and reads a little more. */
  static boolean isClosing() {
    return STACK.walk(stack -> stack.anyMatch(SocketOwner::closes));
  }

  private static boolean closes(StackWalker.StackFrame frame) {
    return Socket.class.isAssignableFrom(frame.getDeclaringClass())
        && frame.getMethodName().equals("close");
  }

  private static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isJdbc(Class<?> type) {
    if (JDBC.contains(type.getName())) {
      return true;
    }
    for (Class<?> implemented : type.getInterfaces()) {
      if (isJdbc(implemented)) {
        return true;
      }
    }
    return type.getSuperclass() != null && isJdbc(type.getSuperclass());
  }
}
