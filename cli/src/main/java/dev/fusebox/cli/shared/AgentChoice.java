package dev.fusebox.cli.shared;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Status;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.control.remote.RemoteInstance;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options by which a command chooses its agents. */
public final class AgentChoice {
  @Option(
      names = "--pid",
      paramLabel = "PID",
      order = 90,
      description = "A local agent, if there are several. Repeatable.")
  private List<Long> pids = new ArrayList<>();

  @Option(
      names = "--agent",
      paramLabel = "URL",
      order = 91,
      description = "An agent's URL, with the token after #token= or in FUSEBOX_TOKEN. Repeatable.")
  private List<String> links = new ArrayList<>();

  @Mixin private HomeChoice home = new HomeChoice();

  /** Whether any agent was named. */
  public boolean isGiven() {
    return !pids.isEmpty() || !links.isEmpty();
  }

  /** The agents that were named, or else the one local agent. It never guesses among several. */
  public List<RemoteInstance> chosen() {
    if (isGiven()) {
      return all();
    }
    List<InstanceFile> local = home.agents();
    if (local.isEmpty()) {
      throw new UnreachableException(
          "no agent is running (looked in "
              + home.path()
              + ").\nStart a JVM with -javaagent:fusebox.jar, run 'fusebox attach PID', or give"
              + " --agent URL.");
    }
    if (local.size() > 1) {
      throw new IllegalArgumentException(
          local.size()
              + " agents are running; choose one or more of: "
              + local.stream().map(file -> "--pid " + file.pid()).collect(joining(" ")));
    }
    return List.of(local.get(0).instance());
  }

  /**
   * The chosen agents as a fleet, with the members of a fleet's dashboard in its place: drills and
   * plans count instances, and must know when one is missing.
   */
  public Fleet oneByOne() {
    List<RemoteInstance> chosen = chosen();
    Fleet named = Fleet.of(chosen);
    Map<String, Status> statuses = statuses(named);
    if (statuses.values().stream().allMatch(status -> status.members().isEmpty())) {
      return named;
    }
    named.close();
    return Fleet.of(
        chosen.stream().flatMap(agent -> members(agent, statuses.get(agent.id()))).toList());
  }

  private static Map<String, Status> statuses(Fleet fleet) {
    try {
      return fleet.ask(Instance::status);
    } catch (UnreachableException | ForbiddenException e) {
      return Map.of(); // The drill or the plan reports it.
    }
  }

  private static Stream<RemoteInstance> members(RemoteInstance agent, @Nullable Status status) {
    return status == null || status.members().isEmpty()
        ? Stream.of(agent)
        : status.members().stream().map(member -> agent.only(member.id()));
  }

  /** The agents that were named, or else every local agent, which may be none. */
  public List<RemoteInstance> all() {
    if (!isGiven()) {
      return home.agents().stream().map(InstanceFile::instance).toList();
    }
    Map<String, RemoteInstance> byId = new LinkedHashMap<>();
    for (long pid : pids) {
      RemoteInstance local = local(pid);
      byId.put(local.id(), local);
    }
    for (String link : links) {
      RemoteInstance remote = RemoteInstance.at(link, System.getenv("FUSEBOX_TOKEN"));
      byId.put(remote.id(), remote);
    }
    return List.copyOf(byId.values());
  }

  private RemoteInstance local(long pid) {
    return InstanceFile.find(home.path(), pid)
        .orElseThrow(
            () ->
                new UnreachableException(
                    "process %d has no agent (looked in %s); see 'fusebox ps'"
                        .formatted(pid, home.path())))
        .instance();
  }
}
