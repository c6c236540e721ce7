package dev.fusebox.integrations.edge;

import java.util.List;

/**
 * Tells the servlets and handlers of web frameworks from the application's own. A server leaves the
 * naming of a route to a framework, and names the route by its path for any other handler.
 */
public final class Frameworks {
  private static final List<String> PREFIXES =
      List.of(
          "org.springframework.web.servlet.DispatcherServlet",
          "io.javalin.",
          "org.glassfish.jersey.",
          "org.jboss.resteasy.");

  private static final ClassValue<Boolean> OWNED =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          for (String prefix : PREFIXES) {
            if (type.getName().startsWith(prefix)) {
              return true;
            }
          }
          return type.getSuperclass() != null && get(type.getSuperclass());
        }
      };

  private Frameworks() {}

  /** Whether this servlet or handler is a framework's, or extends one that is. */
  public static boolean own(Object handler) {
    return OWNED.get(handler.getClass());
  }
}
