package dev.fusebox.cli.live;

import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.TargetStats;
import dev.fusebox.dashboard.view.HistogramLog;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "hlog", description = "Print a target's latencies as an HdrHistogram log.")
public final class HlogCommand extends ReadCommand {
  @Parameters(paramLabel = "TARGET", description = "A name, or a pattern that matches one target.")
  private String pattern = "";

  @Override
  void show(Instance instance) {
    String log = HistogramLog.of(instance, target(instance));
    printer.print(log, () -> System.out.print(log));
  }

  private String target(Instance instance) {
    List<String> names = instance.targets(pattern).stream().map(TargetStats::name).toList();
    if (names.isEmpty()) {
      throw new NotFoundException(UnmatchedPattern.warning(pattern, instance));
    }
    if (names.size() > 1 && !names.contains(pattern)) {
      throw new IllegalArgumentException(
          "%s matches %d targets, such as %s and %s; a log holds one"
              .formatted(pattern, names.size(), names.get(0), names.get(1)));
    }
    return names.size() == 1 ? names.get(0) : pattern;
  }
}
