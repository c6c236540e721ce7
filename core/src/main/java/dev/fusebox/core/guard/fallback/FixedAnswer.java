package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.call.Failure;
import dev.fusebox.core.call.Recovery;
import dev.fusebox.core.invoke.Invocation;
import java.util.List;

/**
 * The response that stands in for a route's or an HTTP dependency's own.
 *
 * @param methods the HTTP methods that a status under 400 may answer
 */
public record FixedAnswer(int status, String body, String contentType, List<String> methods)
    implements Recovery {

  /** A write that was lost must not look done, unless the setting names its method. */
  public boolean standsInFor(String httpMethod) {
    return status >= 400 || methods.contains(httpMethod);
  }

  @Override
  public FixedAnswer answer(Invocation invocation, Failure failure) {
    failure.answeredByValue();
    return this;
  }
}
