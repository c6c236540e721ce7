package dev.fusebox.cli;

import dev.fusebox.cli.attach.LocalJvm;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.HomeChoice;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.remote.InstanceFile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "ps", description = "List the local agents, with a link to each dashboard.")
final class PsCommand implements Callable<Integer> {
  /** A JVM. The last two fields are null if it has no agent. */
  record Row(long pid, String name, @Nullable String url, @Nullable String link) {}

  @Option(
      names = {"-a", "--all"},
      description = "Also list the JVMs that have no agent. It does so anyway if none has.")
  private boolean all;

  @Mixin private HomeChoice home = new HomeChoice();
  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() {
    List<InstanceFile> agents = home.agents();
    Map<Long, String> jvms = LocalJvm.list();
    Map<Long, Row> rows = new TreeMap<>();
    if (all || (agents.isEmpty() && !printer.json())) {
      jvms.forEach((pid, name) -> rows.put(pid, new Row(pid, name, null, null)));
    }
    for (InstanceFile agent : agents) {
      String name = jvms.containsKey(agent.pid()) ? jvms.get(agent.pid()) : askName(agent);
      rows.put(agent.pid(), new Row(agent.pid(), name, agent.url(), agent.link()));
    }
    printer.print(
        rows.values(),
        () -> {
          if (agents.isEmpty()) {
            printer.line("No agent is running (looked in " + home.path() + ").");
          }
          if (!rows.isEmpty()) {
            printer.table(
                List.of("PID", "NAME", "DASHBOARD"),
                rows.values().stream().map(PsCommand::cells).toList());
          }
        });
    return ExitStatus.DONE;
  }

  private static List<String> cells(Row row) {
    String link = row.link();
    return List.of(
        Long.toString(row.pid()),
        row.name(),
        link != null ? link : "none; 'fusebox attach " + row.pid() + "' adds one");
  }

  private static String askName(InstanceFile agent) {
    try {
      return agent.instance().status().name();
    } catch (UnreachableException | ForbiddenException e) {
      return "(does not answer)";
    }
  }
}
