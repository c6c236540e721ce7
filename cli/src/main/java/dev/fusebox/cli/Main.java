package dev.fusebox.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.cli.live.BreakerCommand;
import dev.fusebox.cli.live.FaultCommand;
import dev.fusebox.cli.live.HlogCommand;
import dev.fusebox.cli.live.MethodsCommand;
import dev.fusebox.cli.live.SetCommand;
import dev.fusebox.cli.live.SettingsCommand;
import dev.fusebox.cli.live.ShedCommand;
import dev.fusebox.cli.live.StatusCommand;
import dev.fusebox.cli.live.SwitchCommand;
import dev.fusebox.cli.live.UnsetCommand;
import dev.fusebox.cli.options.Version;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.control.text.Durations;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** {@code java -jar fusebox.jar}: finds the command and runs it. */
@Command(
    name = "fusebox",
    scope = ScopeType.INHERIT,
    versionProvider = Main.VersionLine.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpAutoWidth = true,
    synopsisSubcommandLabel = "COMMAND",
    description = "Makes a Java service survive overload and failing dependencies, and proves it.")
public final class Main implements ToIntFunction<String[]> {
  /** In the order of the help. Each is named as its class is, without "Command". */
  private static final List<Class<?>> COMMANDS =
      List.of(
          PsCommand.class,
          AttachCommand.class,
          DetachCommand.class,
          StatusCommand.class,
          MethodsCommand.class,
          HlogCommand.class,
          CheckCommand.class,
          FaultCommand.class,
          SettingsCommand.class,
          SetCommand.class,
          UnsetCommand.class,
          SwitchCommand.class,
          ShedCommand.class,
          BreakerCommand.class,
          DashboardCommand.class,
          AuditCommand.class,
          DrillCommand.class,
          PlanCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  private static final Set<String> CHOOSERS = Set.of("--pid", "--home", "--agent");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 200,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      scope = ScopeType.INHERIT,
      order = 201,
      description = "Show the version.")
  boolean version;

  private final Path jar;
  private final ClassChecker checker;

  /** The command line of a jar, which brings the agent's own way to check classes. */
  public Main(File jar, ClassChecker checker) {
    this.checker = checker;
    this.jar = jar.toPath();
  }

  ClassChecker checker() {
    return checker;
  }

  /** The jar that this runs from. */
  Path jar() {
    return jar;
  }

  @Override
  public int applyAsInt(String[] typed) {
    // Java 17 follows the locale, and so loses names and table rules under LANG=C.
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
    String[] args = commandFirst(typed);
    if (args.length == 1 && args[0].equals("--version")) {
      System.out.println(VersionLine.text());
      return ExitStatus.DONE;
    }
    // No option takes these types or a Groovy closure, and picocli would load them all.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    try {
      return commandLine(needed(args)).execute(args);
    } catch (RuntimeException | Error e) {
      // Left to the JVM it would exit with 1, which says that a check or a drill failed.
      e.printStackTrace(System.err);
      return ExitStatus.COULD_NOT_RUN;
    }
  }

  /** The parser, with every command. */
  CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private CommandLine commandLine(List<Class<?>> commands) {
    CommandLine root = new CommandLine(this);
    for (Class<?> command : commands) {
      root.addSubcommand(new CommandLine(command));
    }
    return root.setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .registerConverter(Duration.class, Main::duration)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, typed) -> Failures.explainUsage(e))
        .setExecutionExceptionHandler(Failures::explainFailure);
  }

  /** Only the command that was typed, where that will do: picocli takes long to read them all. */
  private static List<Class<?>> needed(String[] args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0
          && command.getSimpleName().equalsIgnoreCase(args[0].concat("Command"))
          && command != CompletionCommand.class
          && command != HelpCommand.class) {
        LibraryPreloader.begin(command);
        return List.of(command);
      }
    }
    return COMMANDS;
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

  static final class VersionLine implements IVersionProvider {
    static String text() {
      return "fusebox ".concat(Version.read());
    }

    @Override
    public String[] getVersion() {
      return new String[] {text()};
    }
  }
}
