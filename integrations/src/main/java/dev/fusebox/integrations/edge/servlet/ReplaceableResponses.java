package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Subclasses;
import java.io.PrintWriter;
import java.io.Writer;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The responses in flight whose route has a timeout or a fixed answer.
 *
 * <p>Frameworks commit a response as they write it, so it can be replaced only until then. The
 * application sets the status, and then asks for a stream or sends an error: that is when Fusebox
 * answers in its place. The application gets a stream that leads nowhere, and ends as usual.
 */
public final class ReplaceableResponses {
  /** No container's response overrides {@code equals}. */
  private final Map<Object, Exchange> byResponse = new ConcurrentHashMap<>();

  void add(Object response, Exchange exchange) {
    byResponse.put(response, exchange);
  }

  void remove(Object response, Exchange exchange) {
    byResponse.remove(response, exchange);
  }

  /** Makes sure that a response which the container reuses has nothing left of its last request. */
  void reuse(Object response) {
    if (!byResponse.isEmpty()) {
      byResponse.remove(response);
    }
  }

  /** The handler for one of the {@link ResponseHooks}. */
  public Handler handler(String role, Class<?> hooked) throws ReflectiveOperationException {
    Sink stream = new Sink(hooked.getMethod("getOutputStream").getReturnType());
    boolean error = role.equals(ResponseHooks.ERROR);
    return (self, args) -> {
      Exchange exchange = byResponse.isEmpty() ? null : byResponse.get(self);
      if (exchange == null || !exchange.isReplacedBeforeWriting(error ? (Integer) args[0] : null)) {
        return null;
      }
      return Answer.returning(
          switch (role) {
            case ResponseHooks.STREAM -> stream.get();
            case ResponseHooks.WRITER -> new PrintWriter(Writer.nullWriter());
            default -> null;
          });
    };
  }

  /** A {@code ServletOutputStream} that is always ready, and drops what it is given. */
  private static final class Sink {
    private final Class<?> type;
    private @Nullable Object made;

    Sink(Class<?> type) {
      this.type = type;
    }

    synchronized Object get() throws ReflectiveOperationException {
      if (made == null) {
        made = Subclasses.implement(type, (stream, method, args) -> perform(method, args));
      }
      return made;
    }

    private static @Nullable Object perform(Method method, Object[] args)
        throws ReflectiveOperationException {
      if (method.getName().equals("setWriteListener")) {
        method.getParameterTypes()[0].getMethod("onWritePossible").invoke(args[0]);
      }
      return method.getName().equals("isReady") ? true : null;
    }
  }
}
