package dev.fusebox.integrations.edge.servlet;

import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.hook.Internals;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks Tomcat and Jetty about their error pages, which the Servlet API gives no way to read. */
final class ErrorPages {
  private static final String TOMCAT_FACADE = "org.apache.catalina.core.ApplicationContextFacade";

  private final Internals internals;

  ErrorPages(Internals internals) {
    this.internals = internals;
  }

  /** Whether the application has an error page for this very kind of exception. */
  boolean name(Object servletContext, Refusal refusal) throws ReflectiveOperationException {
    String container = servletContext.getClass().getName();
    if (container.equals(TOMCAT_FACADE)) {
      return inTomcat(field(field(servletContext, "context"), "context"), refusal);
    }
    return container.startsWith("org.eclipse.jetty.") && inJetty(servletContext, refusal);
  }

  private static boolean inTomcat(Object context, Refusal refusal)
      throws ReflectiveOperationException {
    for (Object page : (Object[]) context.getClass().getMethod("findErrorPages").invoke(context)) {
      if (get(page, "getExceptionType") instanceof String type && refusal.isNamedBy(type)) {
        return true;
      }
    }
    return false;
  }

  private static boolean inJetty(Object context, Refusal refusal)
      throws ReflectiveOperationException {
    Object errors = get(get(context, "getContextHandler"), "getErrorHandler");
    return get(errors, "getErrorPages") instanceof Map<?, ?> pages
        && pages.keySet().stream().map(String::valueOf).anyMatch(refusal::isNamedBy);
  }

  private Object field(Object owner, String name) throws ReflectiveOperationException {
    return internals.field(owner.getClass(), name).get(owner);
  }

  /** Null if there is no such object or getter, as with an error handler that has no pages. */
  private static @Nullable Object get(@Nullable Object owner, String getter)
      throws ReflectiveOperationException {
    try {
      return owner == null ? null : owner.getClass().getMethod(getter).invoke(owner);
    } catch (NoSuchMethodException e) {
      return null;
    }
  }
}
