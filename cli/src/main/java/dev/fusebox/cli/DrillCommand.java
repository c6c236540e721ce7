package dev.fusebox.cli;

import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.Assignments;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.text.Names;
import dev.fusebox.lab.drill.DrillOrder;
import dev.fusebox.lab.drill.DrillRun;
import dev.fusebox.lab.drill.engine.Script;
import dev.fusebox.lab.drill.file.DrillFile;
import dev.fusebox.lab.drill.ready.DrillOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "drill",
    description = "Prove that a guard works, with a report and an exit status.",
    customSynopsis = {
      "fusebox drill breaker|limiter|fallback|overload TARGET --url URL [OPTIONS]",
      "       fusebox drill knee [TARGET] --url URL [OPTIONS]",
      "       fusebox drill FILE [--out DIR]"
    },
    footer = "%nExit status: 0 passed, 1 failed, 2 could not run.",
    modelTransformer = DrillCommand.ReadyMadeFlags.class)
final class DrillCommand implements Callable<Integer> {

  @Parameters(
      index = "0",
      paramLabel = "DRILL",
      description = "breaker, limiter, fallback, knee, overload, or a drill file.")
  private Path drill = Path.of("");

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TARGET",
      description =
          "The guarded method, route: or dependency, or resilience4j:NAME or sentinel:RESOURCE.")
  private @Nullable String target;

  @Option(
      names = "--url",
      paramLabel = "URL",
      order = 1,
      description = "A request that reaches it. Repeat for each instance.")
  private List<String> urls = new ArrayList<>();

  @Mixin private RequestOptions request = new RequestOptions();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      order = 5,
      description = "A setting of the target, for as long as the drill runs. Repeatable.")
  private List<String> settings = new ArrayList<>();

  @Mixin private DrillOutput output = new DrillOutput();
  @Mixin private AgentChoice agents = new AgentChoice();
  @Spec private @Nullable CommandSpec spec;

  /** Adds a flag for each option of the ready-made drills. */
  static final class ReadyMadeFlags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      int order = 10;
      for (DrillOption option : DrillOption.values()) {
        OptionSpec.Builder flag =
            OptionSpec.builder(option.flag())
                .order(order++)
                .description(option.help().replace("%", "%%"));
        command.addOption(
            (option.label().isEmpty()
                    ? flag.type(boolean.class)
                    : flag.type(String.class).paramLabel(option.label()))
                .build());
      }
      return command;
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Script script = script();
    output.prepare();
    DrillRun run = new DrillRun(script, output::progress);
    try (Fleet fleet = agents.oneByOne();
        StopOnExit unused = new StopOnExit(run::cancel)) {
      return output.deliver(run.run(fleet));
    }
  }

  private Script script() {
    Map<String, String> options = new LinkedHashMap<>();
    for (DrillOption option : DrillOption.values()) {
      List<String> typed = Objects.requireNonNull(spec).findOption(option.flag()).stringValues();
      if (!typed.isEmpty()) {
        options.put(
            option.name(),
            option.label().isEmpty() && typed.get(0).isEmpty() ? "true" : typed.get(0));
      }
    }
    boolean described = target != null || !urls.isEmpty() || request.isGiven();
    String name = drill.toString();
    boolean isFile = Files.exists(drill) || !name.matches("\\w+");
    if (DrillOrder.drills().contains(Names.canonical(name)) || !isFile) {
      return new DrillOrder(
              name,
              target,
              urls,
              request.method(),
              request.headers(),
              request.body(),
              options,
              Assignments.parse(settings))
          .script();
    }
    if (described || !options.isEmpty() || !settings.isEmpty()) {
      throw new IllegalArgumentException(
          "a drill file gives its own requests, rates and expectations; it takes values from the"
              + " environment, as ${NAME}");
    }
    return DrillFile.read(drill, System.getenv());
  }
}
