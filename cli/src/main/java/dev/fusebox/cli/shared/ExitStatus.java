package dev.fusebox.cli.shared;

/** The exit statuses of every command. */
public final class ExitStatus {
  /** The command did its work, or the check or drill passed. */
  public static final int DONE = 0;

  /** A check or a drill failed. */
  public static final int FAILED = 1;

  public static final int COULD_NOT_RUN = 2;

  private ExitStatus() {}
}
