package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.edge.Refusal;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The few methods of the Servlet API that the edge needs, under either of its package names. */
final class ServletApi {
  private static final int SERVER_ERROR = 500;

  private final Class<?> requestType;
  private final Class<?> responseType;
  private final Method getHeader;
  private final Method isAsyncStarted;
  private final Method getAsyncContext;
  private final Method getAsyncResponse;
  private final Method getServletContext;
  private final Method isCommitted;
  private final Method setHeader;
  private final Method getStatus;
  private final Method setStatus;
  private final Method sendError;

  /** Finds the API from which the methods of this class take their requests. */
  ServletApi(Class<?> hooked) throws ReflectiveOperationException {
    String http = rootPackage(hooked) + ".servlet.http.";
    requestType = Class.forName(http + "HttpServletRequest", false, hooked.getClassLoader());
    responseType = Class.forName(http + "HttpServletResponse", false, hooked.getClassLoader());
    getHeader = method(requestType, "getHeader", String.class);
    isAsyncStarted = method(requestType, "isAsyncStarted");
    getAsyncContext = method(requestType, "getAsyncContext");
    getAsyncResponse = method(getAsyncContext.getReturnType(), "getResponse");
    getServletContext = method(requestType, "getServletContext");
    isCommitted = method(responseType, "isCommitted");
    setHeader = method(responseType, "setHeader", String.class, String.class);
    getStatus = method(responseType, "getStatus");
    setStatus = method(responseType, "setStatus", int.class);
    sendError = method(responseType, "sendError", int.class);
  }

  private static String rootPackage(Class<?> hooked) throws NoSuchMethodException {
    for (Method method : hooked.getDeclaredMethods()) {
      for (Class<?> parameter : method.getParameterTypes()) {
        String name = parameter.getName();
        if (name.startsWith("javax.servlet.") || name.startsWith("jakarta.servlet.")) {
          return name.substring(0, name.indexOf('.'));
        }
      }
    }
    throw new NoSuchMethodException("no method of " + hooked.getName() + " takes a request");
  }

  private static Method method(Class<?> type, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = type.getMethod(name, parameters);
    // Spares each call its access check.
    method.trySetAccessible();
    return method;
  }

  boolean isHttp(Object request, Object response) {
    return requestType.isInstance(request) && responseType.isInstance(response);
  }

  @Nullable String header(Object request, String name) throws ReflectiveOperationException {
    return (String) getHeader.invoke(request, name);
  }

  /** The request's {@code AsyncContext}, if it goes on after its thread leaves. */
  @Nullable Object asyncContext(Object request) throws ReflectiveOperationException {
    return (boolean) isAsyncStarted.invoke(request) ? getAsyncContext.invoke(request) : null;
  }

  /** Fails once the request has completed, and the container may have reused the response. */
  Object asyncResponse(Object asyncContext) throws ReflectiveOperationException {
    return getAsyncResponse.invoke(asyncContext);
  }

  Object servletContext(Object request) throws ReflectiveOperationException {
    return getServletContext.invoke(request);
  }

  boolean isCommitted(Object response) throws ReflectiveOperationException {
    return (boolean) isCommitted.invoke(response);
  }

  void setOutcome(Object response, String outcome) throws ReflectiveOperationException {
    setHeader.invoke(response, Refusal.OUTCOME_HEADER, outcome);
  }

  /** Answers through the container, so that the application's page for the status is used. */
  void answer(Object response, Refusal refusal) throws ReflectiveOperationException {
    setHeaders(response, refusal);
    sendError.invoke(response, refusal.status());
  }

  /** Corrects the 500 of a catch-all that could not be passed by, if it has not been sent yet. */
  void amend(Object response, Refusal refusal) throws ReflectiveOperationException {
    if ((int) getStatus.invoke(response) == SERVER_ERROR && !isCommitted(response)) {
      setHeaders(response, refusal);
      setStatus.invoke(response, refusal.status());
    }
  }

  private void setHeaders(Object response, Refusal refusal) throws ReflectiveOperationException {
    for (Map.Entry<String, String> header : refusal.headers().entrySet()) {
      setHeader.invoke(response, header.getKey(), header.getValue());
    }
  }
}
