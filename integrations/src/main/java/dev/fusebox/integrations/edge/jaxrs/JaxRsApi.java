package dev.fusebox.integrations.edge.jaxrs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.edge.Refusal;
import dev.fusebox.integrations.edge.Routes;
import java.lang.reflect.Method;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The few parts of the JAX-RS API that routes need, under either of its package names. */
public final class JaxRsApi {
  private final Method status;
  private final Method header;
  private final Method entity;
  private final Method build;

  /** Makes one from the class {@code Response}. */
  public JaxRsApi(Class<?> response) throws NoSuchMethodException {
    status = response.getMethod("status", int.class);
    Class<?> builder = status.getReturnType();
    header = builder.getMethod("header", String.class, Object.class);
    entity = builder.getMethod("entity", Object.class);
    build = builder.getMethod("build");
  }

  /** The {@code Response} that a refusal deserves. */
  public Object response(Refusal refusal) throws ReflectiveOperationException {
    Map<String, String> headers = refusal.headers();
    headers.put("Content-Type", "text/plain");
    return response(refusal.status(), headers, refusal.reason().getBytes(UTF_8));
  }

  /** The {@code Response} that a fault gives. */
  public Object response(InjectedReply reply) throws ReflectiveOperationException {
    Map<String, String> headers = reply.headers();
    // The framework measures the body, which its interceptors may compress.
    headers.remove("Content-Length");
    return response(reply.status(), headers, reply.body());
  }

  private Object response(int code, Map<String, String> headers, byte[] body)
      throws ReflectiveOperationException {
    Object builder = status.invoke(null, code);
    for (Map.Entry<String, String> each : headers.entrySet()) {
      header.invoke(builder, each.getKey(), each.getValue());
    }
    entity.invoke(builder, (Object) body);
    return build.invoke(builder);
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
