package dev.fusebox.integrations.client.urlconnection;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Reads a response's headers. The connection's public methods for that may send the request. */
final class ResponseHeaders {
  private final MethodHandle find;

  ResponseHeaders(Internals internals) throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.net.www.MessageHeader");
    find =
        internals
            .lookupIn(type)
            .findVirtual(type, "findValue", methodType(String.class, String.class));
  }

  /** Takes the connection's {@code MessageHeader}. */
  ResponseHead head(int status, Object headers) {
    return ResponseHead.of(status, name -> find(headers, name));
  }

  @Nullable String find(Object headers, String name) {
    try {
      return (String) find.invoke(headers, name);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
