package dev.fusebox.integrations.edge.jaxrs;

import dev.fusebox.integrations.edge.RouteReply;
import dev.fusebox.integrations.edge.Routes;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The few parts of the JAX-RS API that routes need, under either of its package names. */
public final class JaxRsApi {
  private final Method status;
  private final Method header;
  private final Method entity;
  private final Method build;
  private final Method getPathParameters;

  /** Makes one from the class {@code Response}. */
  public JaxRsApi(Class<?> response) throws ReflectiveOperationException {
    status = response.getMethod("status", int.class);
    Class<?> builder = status.getReturnType();
    header = builder.getMethod("header", String.class, Object.class);
    entity = builder.getMethod("entity", Object.class);
    build = builder.getMethod("build");
    getPathParameters =
        Class.forName(response.getPackageName() + ".UriInfo", false, response.getClassLoader())
            .getMethod("getPathParameters");
  }

  /** A reply as a {@code Response}. */
  public Object response(RouteReply reply) throws ReflectiveOperationException {
    Object builder = status.invoke(null, reply.status());
    for (Map.Entry<String, String> each : reply.headers().entrySet()) {
      header.invoke(builder, each.getKey(), each.getValue());
    }
    entity.invoke(builder, (Object) reply.body());
    return build.invoke(builder);
  }

  /** The value of a path variable in a {@code UriInfo}. */
  public @Nullable String pathVariable(Object uriInfo, String name)
      throws ReflectiveOperationException {
    return ((Map<?, ?>) getPathParameters.invoke(uriInfo)).get(name) instanceof List<?> values
            && !values.isEmpty()
        ? (String) values.get(0)
        : null;
  }

  /** Adds one {@code @Path} to the template of those before it. JAX-RS ignores a last slash. */
  public static String append(String template, @Nullable String path) {
    if (path == null || path.isEmpty() || path.equals("/")) {
      return template;
    }
    String trimmed = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    return template.isEmpty() ? trimmed : Routes.join(template, trimmed);
  }
}
