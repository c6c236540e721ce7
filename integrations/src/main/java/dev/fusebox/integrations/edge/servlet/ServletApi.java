package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.edge.Refusal;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The few methods of the Servlet API that the edge needs, under either of its package names. */
public final class ServletApi {
  private static final int SERVER_ERROR = 500;
  private static final Object[] NO_ARGUMENTS = {};

  final ReplyWriter replies;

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
  private final Method getMethod;
  private final Method getRequestUri;
  private final Method getDispatcherType;
  private final Method getAttribute;
  private final Method setAttribute;
  private final Method getContextPath;
  private final Method getServletPath;
  private final Method getPathInfo;
  private final Method getRemoteAddr;
  private final Method complete;

  /** Finds the API from which the methods of this class take their requests. */
  public ServletApi(Class<?> hooked) throws ReflectiveOperationException {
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
    getMethod = method(requestType, "getMethod");
    getRequestUri = method(requestType, "getRequestURI");
    getDispatcherType = method(requestType, "getDispatcherType");
    getAttribute = method(requestType, "getAttribute", String.class);
    setAttribute = method(requestType, "setAttribute", String.class, Object.class);
    getContextPath = method(getServletContext.getReturnType(), "getContextPath");
    getServletPath = method(requestType, "getServletPath");
    getPathInfo = method(requestType, "getPathInfo");
    getRemoteAddr = method(requestType, "getRemoteAddr");
    replies = new ReplyWriter(responseType);
    complete = method(getAsyncContext.getReturnType(), "complete");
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

  static Method method(Class<?> type, String name, Class<?>... parameters)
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

  String method(Object request) throws ReflectiveOperationException {
    return (String) getMethod.invoke(request, NO_ARGUMENTS);
  }

  String uri(Object request) throws ReflectiveOperationException {
    return getRequestUri.invoke(request, NO_ARGUMENTS) instanceof String uri ? uri : "/";
  }

  /** The path as the container has decoded and normalised it. */
  String decodedPath(Object request) throws ReflectiveOperationException {
    return mountPath(request)
        + Objects.requireNonNullElse(
            getPathInfo.invoke(request, NO_ARGUMENTS),
            getServletPath.invoke(request, NO_ARGUMENTS));
  }

  @Nullable String peerAddress(Object request) throws ReflectiveOperationException {
    return (String) getRemoteAddr.invoke(request, NO_ARGUMENTS);
  }

  void complete(Object asyncContext) throws ReflectiveOperationException {
    complete.invoke(asyncContext, NO_ARGUMENTS);
  }

  String dispatcherType(Object request) throws ReflectiveOperationException {
    return getDispatcherType.invoke(request, NO_ARGUMENTS) instanceof Enum<?> type
        ? type.name()
        : "REQUEST";
  }

  public @Nullable Object attribute(Object request, String name)
      throws ReflectiveOperationException {
    return getAttribute.invoke(request, name);
  }

  void setAttribute(Object request, String name, Object value) throws ReflectiveOperationException {
    setAttribute.invoke(request, name, value);
  }

  /**
   * The application's path, and the servlet's if that is mapped to a prefix. The first is read from
   * the context, because the request gives it as the client spelt it.
   */
  String mountPath(Object request) throws ReflectiveOperationException {
    String context = (String) getContextPath.invoke(servletContext(request), NO_ARGUMENTS);
    return getPathInfo.invoke(request, NO_ARGUMENTS) == null
        ? context
        : context.concat((String) getServletPath.invoke(request, NO_ARGUMENTS));
  }

  int status(Object response) throws ReflectiveOperationException {
    return (int) getStatus.invoke(response, NO_ARGUMENTS);
  }

  /** The request's {@code AsyncContext}, if it goes on after its thread leaves. */
  @Nullable Object asyncContext(Object request) throws ReflectiveOperationException {
    return (boolean) isAsyncStarted.invoke(request, NO_ARGUMENTS)
        ? getAsyncContext.invoke(request, NO_ARGUMENTS)
        : null;
  }

  /** Fails once the request has completed, and the container may have reused the response. */
  Object asyncResponse(Object asyncContext) throws ReflectiveOperationException {
    return getAsyncResponse.invoke(asyncContext, NO_ARGUMENTS);
  }

  Object servletContext(Object request) throws ReflectiveOperationException {
    return getServletContext.invoke(request, NO_ARGUMENTS);
  }

  public boolean isCommitted(Object response) throws ReflectiveOperationException {
    return (boolean) isCommitted.invoke(response, NO_ARGUMENTS);
  }

  public void setOutcome(Object response, String outcome) throws ReflectiveOperationException {
    setHeader.invoke(response, Refusal.OUTCOME_HEADER, outcome);
  }

  /**
   * Answers through the container, so that the application's page for the status is used. A request
   * that has gone asynchronous is completed here, since its handler has thrown and will not do it.
   */
  public void answer(Object request, Object response, Refusal refusal)
      throws ReflectiveOperationException {
    setHeaders(response, refusal.headers());
    Object async = asyncContext(request);
    if (async == null) {
      sendError.invoke(response, refusal.status());
    } else {
      setStatus.invoke(response, refusal.status());
      complete(async);
    }
  }

  /** Corrects the 500 of a catch-all that could not be passed by, if it has not been sent yet. */
  public void amend(Object response, Refusal refusal) throws ReflectiveOperationException {
    if (status(response) == SERVER_ERROR && !isCommitted(response)) {
      setHeaders(response, refusal.headers());
      setStatus.invoke(response, refusal.status());
    }
  }

  private void setHeaders(Object response, Map<String, String> headers)
      throws ReflectiveOperationException {
    for (Map.Entry<String, String> header : headers.entrySet()) {
      setHeader.invoke(response, header.getKey(), header.getValue());
    }
  }
}
