package dev.fusebox.core.gate;

import org.jspecify.annotations.Nullable;

/**
 * What guards may ask about a request or a dependency call. It is read only when the call begins,
 * and only for what a setting names.
 */
public interface CallSource {
  /** A dependency call that has no HTTP method. */
  CallSource NONE = new CallSource() {};

  /** In capitals; empty if the call is not HTTP. */
  default String httpMethod() {
    return "";
  }

  /** The first value of a request's header, whose name may be in any letter case. */
  default @Nullable String header(String name) {
    return null;
  }

  /** The peer's address as the server reports it, with no port. */
  default @Nullable String peerAddress() {
    return null;
  }

  /** The value of a variable in the route's template. */
  default @Nullable String pathVariable(String name) {
    return null;
  }
}
