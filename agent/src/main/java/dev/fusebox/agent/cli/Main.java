package dev.fusebox.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.agent.start.Version;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.PartialChangeException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.text.Durations;
import dev.fusebox.lab.report.PlainText;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** {@code java -jar fusebox.jar}: lists the commands, and turns their failures into messages. */
@Command(
    name = "fusebox",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionLine.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpAutoWidth = true,
    synopsisSubcommandLabel = "COMMAND",
    description = "Makes a Java service survive overload and failing dependencies, and proves it.",
    subcommands = {
      PsCommand.class,
      AttachCommand.class,
      DetachCommand.class,
      StatusCommand.class,
      MethodsCommand.class,
      CheckCommand.class,
      FaultCommand.class,
      SettingsCommand.class,
      SetCommand.class,
      UnsetCommand.class,
      SwitchCommand.class,
      ShedCommand.class,
      BreakerCommand.class,
      DashboardCommand.class,
      DrillCommand.class,
      PlanCommand.class,
      CompletionCommand.class,
      HelpCommand.class
    })
public final class Main implements ToIntFunction<String[]> {
  /** Done, or passed. */
  static final int DONE = 0;

  /** A check or a drill failed. */
  static final int FAILED = 1;

  static final int COULD_NOT_RUN = 2;

  private static final Set<String> CHOOSERS = Set.of("--pid", "--home", "--agent");

  private final Path jar;

  public Main(File jar) {
    this.jar = jar.toPath();
  }

  /** The jar that this runs from. */
  Path jar() {
    return jar;
  }

  @Override
  public int applyAsInt(String[] args) {
    // Java 17 follows the locale, and so loses names and table rules under LANG=C.
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    return new CommandLine(this)
        .setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .registerConverter(Duration.class, Main::duration)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, typed) -> explainUsage(e))
        .setExecutionExceptionHandler(Main::explainFailure)
        .execute(commandFirst(args));
  }

  /** Lets the options that most commands share stand before the command too. */
  private static String[] commandFirst(String[] args) {
    int command = 0;
    while (command < args.length) {
      String word = args[command];
      if (CHOOSERS.contains(word)) {
        command += 2;
      } else if (word.equals("--json") || CHOOSERS.contains(word.split("=", 2)[0])) {
        command++;
      } else {
        List<String> words = new ArrayList<>(List.of(args));
        Collections.rotate(words, -command);
        return words.toArray(String[]::new);
      }
    }
    return args;
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static int explainUsage(ParameterException e) {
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
    return COULD_NOT_RUN;
  }

  private static int explainFailure(Exception e, CommandLine command, ParseResult parsed) {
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
    return COULD_NOT_RUN;
  }

  static final class VersionLine implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"fusebox " + Version.read()};
    }
  }
}
