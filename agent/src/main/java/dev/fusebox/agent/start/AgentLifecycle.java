package dev.fusebox.agent.start;

import dev.fusebox.agent.engine.Engine;
import dev.fusebox.agent.engine.EngineOptions;
import dev.fusebox.cli.options.AttachFile;
import dev.fusebox.cli.options.AttachFile.Reply;
import dev.fusebox.cli.options.AttachFile.Request;
import dev.fusebox.cli.options.AttachFile.Result;
import dev.fusebox.cli.options.OptionSources;
import dev.fusebox.cli.options.Options;
import dev.fusebox.cli.options.Version;
import dev.fusebox.control.Status;
import dev.fusebox.core.Log;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts the agent, and stops it on a detach. The launcher gives it each argument that reaches the
 * jar, one at a time, and drops it and its class loader once it no longer runs.
 */
public final class AgentLifecycle implements BiPredicate<String, Boolean>, Supplier<String> {
  private final Instrumentation instrumentation;
  private @Nullable Engine engine;
  private @Nullable DashboardHost dashboard;

  public AgentLifecycle(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** Acts on options, or on the path of an {@link AttachFile}. Tells whether the agent runs. */
  @Override
  public boolean test(String argument, Boolean attached) {
    if (attached && argument.startsWith(AttachFile.MARK)) {
      answer(new AttachFile(Path.of(argument.substring(AttachFile.MARK.length()))));
    } else if (engine != null) {
      Log.warn("The agent is already running, so the second one and its options are ignored.");
    } else {
      startOrSayWhy(argument, attached);
    }
    return engine != null;
  }

  /** The dashboard's address with the token, or empty if there is no dashboard. */
  @Override
  public String get() {
    String link = dashboard == null ? null : dashboard.awaitLink();
    return link == null ? "" : link;
  }

  private void startOrSayWhy(String argument, boolean attached) {
    try {
      start(new Request(false, argument, "", ""), attached);
    } catch (IllegalArgumentException e) {
      Log.info("ERROR: " + e.getMessage());
      if (!attached) {
        // To run on would be to run without the guards that were asked for.
        Runtime.getRuntime().exit(2);
      }
    }
  }

  private void answer(AttachFile file) {
    try {
      file.write(replyTo(file.readRequest()));
    } catch (IOException e) {
      Log.warn("Cannot talk to the command line through " + file.path() + ": " + e);
    }
  }

  private Reply replyTo(Request request) {
    try {
      if (request.detach()) {
        return detach();
      }
      if (engine != null) {
        return describe(Result.ALREADY_ATTACHED, engine);
      }
      return describe(Result.ATTACHED, start(request, true));
    } catch (IllegalArgumentException e) {
      return new Reply(Result.FAILED, null, List.of(String.valueOf(e.getMessage())));
    } catch (RuntimeException | LinkageError e) {
      return new Reply(Result.FAILED, null, List.of("the agent failed: " + e));
    }
  }

  private Engine start(Request request, boolean attached) {
    Thread preloading = Preloader.start();
    Properties properties = new Properties(System.getProperties());
    if (!request.home().isEmpty()) {
      properties.setProperty("fusebox.home", request.home());
    }
    Options options =
        Options.read(
            new OptionSources(request.options(), properties, System.getenv()),
            Path.of(request.directory()));
    BridgeDefinition.ensure(instrumentation);
    Engine started =
        Engine.start(
            instrumentation,
            new EngineOptions(
                attached,
                options.config(),
                options.redis(),
                options.faults(),
                options.meters(),
                options.spans(),
                Version.read()));
    engine = started;
    if (options.port() != Options.NO_PORT) {
      dashboard = DashboardHost.start(started.instance(), options, attached, preloading);
    }
    return started;
  }

  private Reply describe(Result result, Engine running) {
    List<String> messages = new ArrayList<>();
    String link = null;
    if (dashboard != null) {
      link = dashboard.awaitLink();
      messages.addAll(dashboard.warnings());
    }
    for (Status.Problem problem : running.instance().status().problems()) {
      messages.add(
          problem.message().contains(problem.subject())
              ? problem.message()
              : problem.subject() + ": " + problem.message());
    }
    return new Reply(result, link, messages);
  }

  private Reply detach() {
    if (engine == null) {
      return new Reply(Result.NOT_ATTACHED, null, List.of());
    }
    try (Engine unused = engine) {
      if (dashboard != null) {
        dashboard.close();
      }
    } finally {
      engine = null;
    }
    Log.info("Detached: no guard or fault is in force.");
    return new Reply(Result.DETACHED, null, List.of());
  }
}
