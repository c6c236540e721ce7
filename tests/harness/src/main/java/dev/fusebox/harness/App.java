package dev.fusebox.harness;

import dev.fusebox.control.Instance;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.remote.InstanceFile;
import dev.fusebox.control.remote.RemoteInstance;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A forked JVM, and the agent in it. {@link Jvm} starts one. */
public final class App extends Child {
  private final Path home;
  private final AtomicInteger calls = new AtomicInteger();
  private @Nullable InstanceFile connected;
  private @Nullable Instance instance;

  App(ProcessBuilder builder, Path home) {
    super(builder);
    this.home = home;
  }

  /** The agent's home folder. */
  public Path home() {
    return home;
  }

  /** The agent's URL and token, once it has written them. */
  public InstanceFile instanceFile() {
    return await(
        "the instance file",
        () -> InstanceFile.list(home).stream().filter(file -> file.pid() == pid()).findFirst());
  }

  /** The agent over HTTP, once it listens. After a new attach it is the new agent. */
  public synchronized Instance instance() {
    InstanceFile file = instanceFile();
    if (instance == null || !file.equals(connected)) {
      instance = new RemoteInstance(file.url(), file.token());
      connected = file;
    }
    return instance;
  }

  /** The figures of the one target whose name ends with this text. */
  public TargetStats target(String nameEnd) {
    List<TargetStats> all = instance().targets();
    List<TargetStats> found = all.stream().filter(t -> t.name().endsWith(nameEnd)).toList();
    if (found.size() != 1) {
      throw failure("Not one " + nameEnd + " in " + all.stream().map(TargetStats::name).toList());
    }
    return found.get(0);
  }

  /** Runs a command of the command line with this JVM's home folder. */
  public Cli.Result cli(String... args) {
    return Cli.run(home, args);
  }

  /** Calls a static method in an application that runs {@link Puppet}, and returns its answer. */
  public String call(String method, String... args) {
    int id = calls.incrementAndGet();
    send(id + "\t" + method + (args.length == 0 ? "" : "\t" + String.join("\t", args)));
    return awaitOutput("^answer " + id + ": (.*)$").group(1);
  }
}
