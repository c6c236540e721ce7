package dev.fusebox.cli;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.text.Durations;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add", description = "Inject a fault. It ends by itself after its lease.")
final class FaultAddCommand extends ChangeCommand {
  @Parameters(
      paramLabel = "TARGET",
      description = "A pattern, such as 'com.acme.Orders#find' or%n'http:points.internal:*'.")
  private String target = "";

  @Option(names = "--delay", paramLabel = "DURATION", description = "Delay each call.")
  private @Nullable String delay;

  @Option(names = "--jitter", paramLabel = "DURATION", description = "Vary the delay either way.")
  private @Nullable String jitter;

  @Option(
      names = "--error",
      arity = "0..1",
      fallbackValue = FaultSpec.NATURAL_ERROR,
      preprocessor = LeaveTarget.class,
      paramLabel = "CLASS",
      description = "Throw this exception, or else the target's natural error.")
  private @Nullable String error;

  @Option(names = "--status", paramLabel = "CODE", description = "Answer an HTTP or gRPC status.")
  private @Nullable String status;

  @Option(names = "--body", paramLabel = "TEXT", description = "The body that goes with it.")
  private @Nullable String body;

  @Option(names = "--reset", description = "Reset the connection.")
  private boolean reset;

  @Option(names = "--hang", description = "Hold each call until the fault ends.")
  private boolean hang;

  @Option(names = "--percent", paramLabel = "N", description = "The share of calls to hit (100).")
  private @Nullable String percent;

  @Option(names = "--first", paramLabel = "N", description = "Hit no more than so many calls.")
  private @Nullable String first;

  @Option(names = "--seed", paramLabel = "N", description = "Make percent and jitter repeatable.")
  private @Nullable String seed;

  @Option(names = "--method", paramLabel = "NAME", description = "Only this HTTP method.")
  private @Nullable String method;

  @Option(names = "--path", paramLabel = "PATTERN", description = "Only these HTTP paths.")
  private @Nullable String path;

  @Option(names = "--verb", paramLabel = "NAME", description = "Only this SQL verb.")
  private @Nullable String verb;

  @Option(names = "--command", paramLabel = "NAME", description = "Only this Redis command.")
  private @Nullable String command;

  @Option(
      names = "--when-header",
      paramLabel = "NAME=VALUE",
      description = "Only while serving a request that came with this header.")
  private @Nullable String whenHeader;

  @Option(names = "--for", paramLabel = "DURATION", description = "The lease (5m; 24h at most).")
  private @Nullable String lease;

  @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the log and the page.")
  private @Nullable String note;

  /** In {@code --error TARGET}, the target is not the exception's class. */
  static final class LeaveTarget implements IParameterPreprocessor {
    /** It has a sign that no class has, or ends like {@code Orders.find}. */
    private static final String TARGET = ".*[#:*(].*|(.*\\.)?\\p{Lu}[^.]*\\.\\p{Ll}[^.]*";

    @Override
    public boolean preprocess(
        Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!args.isEmpty() && args.peek().matches(TARGET) && " ".equals(info.get("separator"))) {
        args.push(FaultSpec.NATURAL_ERROR);
      }
      return false;
    }
  }

  @Override
  Done change(Instance instance) {
    FaultSpec spec =
        FaultSpec.on(target)
            .set("delay", delay)
            .set("jitter", jitter)
            .set("error", error)
            .set("status", status)
            .body(body)
            .reset(reset)
            .hang(hang)
            .set("percent", percent)
            .set("first", first)
            .set("seed", seed)
            .method(method)
            .path(path)
            .verb(verb)
            .command(command)
            .whenHeader(whenHeader)
            .set("for", lease)
            .note(note)
            .build();
    Fault fault = instance.addFault(spec);
    if (fault.matched().isEmpty()) {
      printer.warn(Unmatched.warning(target, instance));
    }
    return new Done(
        "Fault %s is in force for %s on %s: %s."
            .formatted(fault.id(), Durations.format(spec.lease()), target, spec.effect()),
        fault);
  }
}
