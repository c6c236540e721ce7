package dev.fusebox.cli.live;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fusebox.cli.WiringTree;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Json;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.TesterStats;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.remote.RemoteInstance;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show an agent's targets, faults and problems.")
public final class StatusCommand extends ReadCommand {
  private static final long POLL_MILLIS = 100;
  private static final List<String> HEADERS =
      List.of(
          "TARGET",
          "CALLS",
          "OK",
          "FAILED",
          "TIMED OUT",
          "CANCELLED",
          "REFUSED",
          "FALLBACKS",
          "P50",
          "P99",
          "BREAKER");

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "Wait up to so long for the agent to answer.")
  private Duration wait = Duration.ZERO;

  @Override
  public Integer call() throws InterruptedException {
    long start = System.nanoTime();
    while (System.nanoTime() - start < wait.toNanos() && !allAnswer()) {
      Thread.sleep(POLL_MILLIS);
    }
    return super.call();
  }

  private boolean allAnswer() {
    try {
      for (RemoteInstance agent : agents.chosen()) {
        agent.status();
      }
      return true;
    } catch (UnreachableException notYet) {
      return false;
    }
  }

  @Override
  void show(Instance instance) {
    Status status = instance.status();
    List<TargetStats> targets = instance.targets();
    List<Fault> faults = instance.faults();
    Switches switches = instance.switches();
    List<TesterStats> testers = testers(instance);
    if (printer.json()) {
      ObjectNode json = Json.mapper().valueToTree(status);
      json.putPOJO("targets", targets).putPOJO("faults", faults).putPOJO("switches", switches);
      json.putPOJO("testers", testers);
      System.out.println(Json.pretty(json));
      return;
    }
    printer.line(headline(status));
    printer.line("");
    if (targets.isEmpty()) {
      printer.line("No targets yet: no guarded class is loaded, and no client was called.");
    } else {
      printer.table(HEADERS, targets.stream().map(StatusCommand::cells).toList());
      WiringTree.lines(targets).forEach(printer::line);
    }
    if (!faults.isEmpty()) {
      printer.line("");
      FaultCommand.printTable(faults, printer);
    }
    testers.forEach(this::printTester);
    printSwitches(switches, "");
    for (Switches.Held own : switches.held()) {
      printSwitches(switches.heldTo(own.header()), " for " + own.header());
    }
    for (Status.Problem problem : status.problems()) {
      printer.line("Problem: " + problem.subject() + ": " + problem.message());
    }
    for (String library : status.notHooked()) {
      printer.line("Not hooked: " + library);
    }
  }

  /** An agent of release 0.1.0 knows no testers. */
  private static List<TesterStats> testers(Instance instance) {
    try {
      return instance.testers();
    } catch (NotFoundException older) {
      return List.of();
    }
  }

  private void printTester(TesterStats tester) {
    printer.line("");
    printer.line(
        "Requests with "
            + tester.header()
            + " have guards of their own"
            + (tester.recovering() ? ", until those have recovered" : "")
            + (tester.targets().isEmpty() ? ". None has come yet." : ":"));
    if (!tester.targets().isEmpty()) {
      printer.table(HEADERS, tester.targets().stream().map(StatusCommand::cells).toList());
    }
  }

  private void printSwitches(Switches switches, String forWhom) {
    for (Switches.Feature feature : switches.features()) {
      if (!feature.on()) {
        printer.line("Switched off: " + feature.name() + forWhom);
      }
    }
    Switches.Shedding shedding = switches.shedding();
    if (shedding != null) {
      printer.line(
          "Shedding: " + shedding.percent() + "% at " + shedding.level() + " and below" + forWhom);
    }
  }

  private static String headline(Status status) {
    Status.Redis redis = status.redis();
    return (status.members().isEmpty()
            ? status.name() + ", process " + status.pid()
            : status.members().size() + " instances")
        + ", Fusebox "
        + status.version()
        + (status.faultsAllowed() ? ", faults allowed" : ", faults off")
        + switch (redis.mode()) {
          case NONE -> "";
          case SHARED -> ", limits shared through " + redis.address();
          case LOCAL_SHARE -> ", holding to its own share while Redis is away";
        };
  }

  private static List<String> cells(TargetStats target) {
    BreakerStats breaker = target.breaker();
    return List.of(
        target.name(),
        Long.toString(target.calls()),
        Long.toString(target.outcomes().ok()),
        Long.toString(target.outcomes().failed()),
        Long.toString(target.outcomes().timedOut()),
        Long.toString(target.outcomes().cancelled()),
        Long.toString(target.outcomes().refused()),
        Long.toString(target.fallbacks()),
        millis(target.latency().p50()),
        millis(target.latency().p99()),
        breaker == null ? "-" : describe(breaker));
  }

  private static String describe(BreakerStats breaker) {
    BreakerStats.Keys keys = breaker.keys();
    if (breaker.forced()) {
      return breaker.state() + " (forced)";
    }
    return keys == null || keys.notClosed() == 0
        ? breaker.state().toString()
        : breaker.state() + " (" + keys.notClosed() + " of " + keys.count() + " keys)";
  }

  private static String millis(@Nullable Double value) {
    return value == null ? "-" : String.format(Locale.ROOT, value < 1 ? "%.3fms" : "%.1fms", value);
  }
}
