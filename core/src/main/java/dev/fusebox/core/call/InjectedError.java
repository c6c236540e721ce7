package dev.fusebox.core.call;

/** Ends an attempt with an injected exception, without running the body. */
final class InjectedError extends Decision {
  final Throwable thrown;

  InjectedError(Throwable thrown) {
    this.thrown = thrown;
  }
}
