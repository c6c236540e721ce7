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
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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
      "fusebox drill breaker|limiter|fallback TARGET --url URL [OPTIONS]",
      "       fusebox drill knee [TARGET] --url URL [OPTIONS]",
      "       fusebox drill FILE [--out DIR]"
    },
    footer = "%nExit status: 0 passed, 1 failed, 2 could not run.",
    modelTransformer = DrillCommand.ReadyMadeFlags.class)
final class DrillCommand implements Callable<Integer> {
  /** Long enough to lift the faults and write the reports, which takes a moment. */
  private static final int SHUTDOWN_SECONDS = 5;

  @Parameters(
      index = "0",
      paramLabel = "DRILL",
      description = "breaker, limiter, fallback, knee, or a drill file.")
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

  @Option(
      names = {"-X", "--method"},
      paramLabel = "METHOD",
      order = 2,
      description = "GET, or POST if there is a body.")
  private @Nullable String method;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      order = 3,
      description = "A request header. Repeatable.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = {"-d", "--body"},
      paramLabel = "TEXT",
      order = 4,
      description = "The request's body, or @FILE.")
  private @Nullable String body;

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
    CountDownLatch finished = new CountDownLatch(1);
    try (Fleet fleet = agents.oneByOne()) {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> stop(run, finished), "fusebox-drill-stop"));
      return output.deliver(run.run(fleet));
    } finally {
      finished.countDown();
    }
  }

  /** On Ctrl-C: lifts the faults now, rather than when their leases end. */
  private static void stop(DrillRun run, CountDownLatch finished) {
    run.cancel();
    try {
      finished.await(SHUTDOWN_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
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
    boolean request =
        target != null || !urls.isEmpty() || method != null || !headers.isEmpty() || body != null;
    String name = drill.toString();
    boolean isFile = Files.exists(drill) || !name.matches("\\w+");
    if (DrillOrder.drills().contains(Names.canonical(name)) || !isFile) {
      return new DrillOrder(
              name, target, urls, method, headers(), body(), options, Assignments.parse(settings))
          .script();
    }
    if (request || !options.isEmpty() || !settings.isEmpty()) {
      throw new IllegalArgumentException(
          "a drill file gives its own requests, rates and expectations; it takes values from the environment, as ${NAME}");
    }
    return DrillFile.read(drill, System.getenv());
  }

  private Map<String, String> headers() {
    Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String header : headers) {
      String[] sides = header.split("[:=]", 2);
      if (sides.length < 2) {
        throw new IllegalArgumentException("--header must be 'NAME: VALUE'");
      }
      String joint = sides[0].strip().equalsIgnoreCase("Cookie") ? "; " : ", ";
      byName.merge(sides[0].strip(), sides[1].strip(), (first, second) -> first + joint + second);
    }
    return byName;
  }

  private @Nullable String body() {
    if (body == null || !body.startsWith("@")) {
      return body;
    }
    try {
      return Files.readString(Path.of(body.substring(1)));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "--body: " + body.substring(1) + " cannot be read as UTF-8 text", e);
    }
  }
}
