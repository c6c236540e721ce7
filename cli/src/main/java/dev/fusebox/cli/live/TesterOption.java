package dev.fusebox.cli.live;

import dev.fusebox.control.TesterHeader;
import dev.fusebox.lab.report.PlainText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Holds a switch or a shedding to one tester's requests. */
final class TesterOption {
  @Option(
      names = "--when-header",
      paramLabel = "NAME=VALUE",
      description = "Only for requests that arrive with this header.")
  private @Nullable String typed;

  @Nullable TesterHeader header() {
    return typed == null ? null : TesterHeader.parse(typed);
  }

  /** For a sentence about the change. */
  String forWhom() {
    return typed == null ? "" : " for requests with " + typed;
  }

  /** For the command that undoes the change. */
  String flag() {
    return typed == null ? "" : " --when-header " + PlainText.shellWord(typed);
  }
}
