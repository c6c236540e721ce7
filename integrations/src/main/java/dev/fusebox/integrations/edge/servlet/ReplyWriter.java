package dev.fusebox.integrations.edge.servlet;

import static dev.fusebox.integrations.edge.servlet.ServletApi.method;

import dev.fusebox.core.scope.Blocker;
import dev.fusebox.integrations.edge.RouteReply;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a {@link RouteReply} to an {@code HttpServletResponse} that has not been committed. */
final class ReplyWriter {
  private final Class<?> wrapperType;
  private final Method getResponse;
  private final Method setStatus;
  private final Method setHeader;
  private final Method addHeader;
  private final Method getHeaderNames;
  private final Method getHeaders;
  private final Method setContentLength;
  private final Method getOutputStream;
  private final Method reset;

  ReplyWriter(Class<?> response) throws ReflectiveOperationException {
    wrapperType =
        Class.forName(
            response.getName().replace("http.Http", "") + "Wrapper",
            false,
            response.getClassLoader());
    getResponse = method(wrapperType, "getResponse");
    setStatus = method(response, "setStatus", int.class);
    setHeader = method(response, "setHeader", String.class, String.class);
    addHeader = method(response, "addHeader", String.class, String.class);
    getHeaderNames = method(response, "getHeaderNames");
    getHeaders = method(response, "getHeaders", String.class);
    setContentLength = method(response, "setContentLength", int.class);
    getOutputStream = method(response, "getOutputStream");
    reset = method(response, "reset");
  }

  /** The container's own response, beneath any wrappers. */
  Object unwrap(Object response) throws ReflectiveOperationException {
    return wrapperType.isInstance(response) ? unwrap(getResponse.invoke(response)) : response;
  }

  /** Answers a request whose handler has not run. */
  void send(Object response, RouteReply reply) throws ReflectiveOperationException {
    try {
      write(response, reply);
    } catch (InvocationTargetException filterHasTakenTheWriter) {
      replace(response, reply, false);
    }
  }

  /**
   * Answers in place of what the application has put in the response so far. Headers that are not
   * about the body stay, since filters set those for security and CORS.
   *
   * @param lastOnConnection whether the connection stays busy, so the client must not reuse it
   */
  void replace(Object response, RouteReply reply, boolean lastOnConnection)
      throws ReflectiveOperationException {
    Map<String, List<?>> kept = new LinkedHashMap<>();
    for (Object name : (Collection<?>) getHeaderNames.invoke(response)) {
      if (!RouteReply.describesBody((String) name)) {
        kept.put((String) name, List.copyOf((Collection<?>) getHeaders.invoke(response, name)));
      }
    }
    if (lastOnConnection) {
      kept.put("Connection", List.of("close"));
    }
    reset.invoke(response);
    for (Map.Entry<String, List<?>> header : kept.entrySet()) {
      Method put = setHeader;
      for (Object value : header.getValue()) {
        put.invoke(response, header.getKey(), value);
        put = addHeader;
      }
    }
    write(response, reply);
  }

  private void write(Object response, RouteReply reply) throws ReflectiveOperationException {
    OutputStream body = (OutputStream) getOutputStream.invoke(response);
    setStatus.invoke(response, reply.status());
    for (Map.Entry<String, String> header : reply.headers().entrySet()) {
      setHeader.invoke(response, header.getKey(), header.getValue());
    }
    setContentLength.invoke(response, reply.body().length);
    try (Blocker unused = RouteReply.shield()) {
      body.write(reply.body());
      body.flush();
    } catch (IOException e) {
      // The client has gone, and the container cleans up.
    }
  }
}
