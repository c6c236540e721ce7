package dev.fusebox.integrations.edge;

import dev.fusebox.core.scope.Scope;

/**
 * A thread on which Spring MVC or WebFlux is looking for the handler of a refusal. While it is
 * open, each {@code @ExceptionHandler} that does not name the exception is hidden.
 */
public final class HandlerSearch extends Scope {
  /** Whether a handler has been found that names the exception. */
  public boolean named;
}
