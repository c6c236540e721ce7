package dev.fusebox.cli.live;

import dev.fusebox.control.Fault;
import dev.fusebox.control.FaultBuilder;
import dev.fusebox.control.FaultField;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.text.Durations;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "add", description = "Inject a fault. It ends by itself after its lease.")
final class FaultAddCommand extends ChangeCommand {
  @Parameters(
      paramLabel = "TARGET",
      description = "A pattern, such as 'com.acme.Orders#find' or%n'http:points.internal:*'.")
  private String target = "";

  private final Map<String, OptionSpec> flags = new LinkedHashMap<>();

  /** Gives the command a flag for each field of a fault. */
  @Spec
  void addFlags(CommandSpec command) {
    for (FaultField field : FaultField.all()) {
      if (field.key().equals("id") || field.key().equals("target")) {
        continue;
      }
      OptionSpec.Builder flag =
          OptionSpec.builder(FaultField.flag(field.key())).description(field.description());
      if (field.type() != FaultField.Type.FLAG) {
        flag.type(String.class).paramLabel(field.label());
      }
      if (field.type() == FaultField.Type.FLAG_OR_TEXT) {
        flag.arity("0..1").fallbackValue("true").preprocessor(new LeaveTarget());
      }
      OptionSpec built = flag.build();
      flags.put(field.key(), built);
      command.addOption(built);
    }
  }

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
    FaultBuilder builder = FaultSpec.on(target);
    flags.forEach((key, flag) -> builder.set(key, Objects.toString(flag.getValue(), null)));
    FaultSpec spec = builder.build();
    Fault fault = instance.addFault(spec);
    if (fault.matched().isEmpty()) {
      printer.warn(UnmatchedPattern.warning(target, instance));
    }
    return new Done(
        "Fault %s is in force for %s on %s: %s."
            .formatted(fault.id(), Durations.format(spec.lease()), target, spec.effect()),
        fault);
  }
}
