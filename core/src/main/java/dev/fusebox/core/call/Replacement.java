package dev.fusebox.core.call;

/** Ends an attempt with an injected exception, without running the body. */
final class Replacement extends Decision {
  final Throwable thrown;

  Replacement(Throwable thrown) {
    this.thrown = thrown;
  }
}
