package dev.fusebox.cli;

import dev.fusebox.cli.options.DashboardPort;
import dev.fusebox.cli.options.Options;
import dev.fusebox.cli.shared.AgentChoice;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.Printer;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.Fleet;
import dev.fusebox.control.remote.RemoteInstance;
import dev.fusebox.dashboard.Dashboard;
import dev.fusebox.dashboard.DashboardOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fusebox dashboard}: serves the page and the API over a fleet until it is stopped. */
@Command(
    name = "dashboard",
    description = "Serve one page over many agents: the local ones, unless others are named.")
final class DashboardCommand implements Callable<Integer> {
  @Option(
      names = "--dns",
      paramLabel = "URL",
      description =
          "An agent at every address of this URL's host name, looked up again as it changes. Repeatable.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Its own port (7070, else the next free one).")
  private @Nullable String port;

  @Option(names = "--host", paramLabel = "HOST", description = "Where it listens (loopback).")
  private @Nullable String host;

  @Option(names = "--token", paramLabel = "TOKEN", description = "Its own secret (random).")
  private @Nullable String token;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "A file that holds its secret.")
  private @Nullable String tokenFile;

  @Option(
      names = "--read-token",
      paramLabel = "TOKEN",
      description = "A second secret, which can only read.")
  private @Nullable String readToken;

  @Option(
      names = "--faults",
      paramLabel = "on|off",
      description = "Whether faults can be added through it (on, but off beyond loopback).")
  private @Nullable String faults;

  @Mixin private AgentChoice agents = new AgentChoice();
  @Mixin private Printer printer = new Printer();

  private final Map<String, List<RemoteInstance>> lastFound = new HashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Options options = options();
    try (Fleet fleet = Fleet.watching(this::discover)) {
      DashboardPort bound = DashboardPort.open(options);
      try (Dashboard unused =
          Dashboard.start(
              options.faults() ? fleet : fleet.withoutFaults(),
              new DashboardOptions(bound.channel(), bound.token(), options.readToken()))) {
        // A secret that the user chose stays out of the output, which may be a log.
        String link = options.token() == null ? bound.link() : bound.url();
        Set<String> members = fleet.members().keySet();
        printer.print(
            Map.of("url", bound.url(), "link", link, "instances", members),
            () ->
                printer.line(
                    "Dashboard over "
                        + members.size()
                        + (members.size() == 1 ? " agent: " : " agents: ")
                        + link));
        Thread.sleep(Long.MAX_VALUE);
      }
    }
    return ExitStatus.DONE;
  }

  private Options options() {
    if ("off".equalsIgnoreCase(port)) {
      throw new IllegalArgumentException("--port off leaves nothing to serve");
    }
    Map<String, @Nullable String> flags = new HashMap<>();
    flags.put("port", port);
    flags.put("host", host);
    flags.put("token", token);
    flags.put("tokenFile", tokenFile);
    flags.put("readToken", readToken);
    flags.put("faults", faults);
    return Options.ofFlags(flags);
  }

  private List<RemoteInstance> discover() {
    List<RemoteInstance> found =
        new ArrayList<>(names.isEmpty() || agents.isGiven() ? agents.all() : List.of());
    names.forEach(name -> found.addAll(addresses(name)));
    return found;
  }

  /** A name that does not resolve keeps the addresses that it had, which at first are none. */
  private List<RemoteInstance> addresses(String name) {
    try {
      lastFound.put(name, RemoteInstance.at(name, System.getenv("FUSEBOX_TOKEN")).eachAddress());
    } catch (UnreachableException e) {
      if (lastFound.putIfAbsent(name, List.of()) == null) {
        printer.warn(e.getMessage() + "; it will be tried again");
      }
    }
    return lastFound.getOrDefault(name, List.of());
  }
}
