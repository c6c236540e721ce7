package dev.fusebox.cli;

/** The exit statuses of every command. */
final class ExitStatus {
  /** The command did its work, or the check or drill passed. */
  static final int DONE = 0;

  /** A check or a drill failed. */
  static final int FAILED = 1;

  static final int COULD_NOT_RUN = 2;

  private ExitStatus() {}
}
