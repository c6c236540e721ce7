package dev.fusebox.cli;

import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.lab.report.PlainText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns a command's failure into a message and an exit status. */
final class Failures {
  private Failures() {}

  static int explainUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    String message = String.valueOf(e.getMessage());
    if (message.equals("Missing required subcommand")) {
      command.usage(err);
    } else {
      err.println("fusebox: " + PlainText.line(message.replaceAll("#token=[^\\s']*", "")));
      UnmatchedArgumentException.printSuggestions(e, err);
      err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    }
    return ExitStatus.COULD_NOT_RUN;
  }

  static int explainFailure(Exception e, CommandLine command, ParseResult parsed) {
    PrintWriter err = command.getErr();
    if (e instanceof IllegalArgumentException
        || e instanceof NotFoundException
        || e instanceof ForbiddenException
        || e instanceof UnreachableException
        || e instanceof PartialChangeException
        || e instanceof UncheckedIOException) {
      ("fusebox: " + e.getMessage()).lines().map(PlainText::line).forEach(err::println);
    } else if (e instanceof IOException) {
      err.println("fusebox: " + PlainText.line(e.toString()));
    } else {
      e.printStackTrace(err);
    }
    err.flush();
    return ExitStatus.COULD_NOT_RUN;
  }
}
