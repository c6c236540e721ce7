package dev.fusebox.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Describes a JVM to fork. Unless told otherwise it runs under the packaged agent, with the
 * dashboard on any free port and a home folder of its own.
 */
public final class Jvm {
  private final List<String> launch;
  private final List<String> flags =
      new ArrayList<>(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
  private final List<String> flagsAfterAgent = new ArrayList<>();
  private final List<String> args = new ArrayList<>();
  private final Map<String, String> options = new LinkedHashMap<>(Map.of("port", "0"));
  private final Map<String, String> environment = new HashMap<>();
  private Jdk jdk = Jdk.current();
  private @Nullable Path home;
  private @Nullable Path directory;
  private boolean agent = true;

  private Jvm(List<String> launch) {
    this.launch = launch;
  }

  /** Runs a main class on the test's own class path. */
  public static Jvm of(Class<?> main) {
    return launching("-cp", System.getProperty("java.class.path"), main.getName());
  }

  /** Runs {@code java -jar}. */
  public static Jvm ofJar(Path jar) {
    return launching("-jar", jar.toString());
  }

  /** Runs whatever these last arguments of {@code java} say, such as {@code -cp DIR Main}. */
  public static Jvm launching(String... arguments) {
    return new Jvm(List.of(arguments));
  }

  public Jvm jdk(Jdk jdk) {
    this.jdk = jdk;
    return this;
  }

  /** Sets an option of the agent; null leaves it out. */
  public Jvm option(String name, @Nullable Object value) {
    options.compute(name, (key, old) -> value == null ? null : value.toString());
    return this;
  }

  /** Uses this home folder, so that several agents can share one. */
  public Jvm home(Path home) {
    this.home = home;
    return this;
  }

  public Jvm withoutAgent() {
    agent = false;
    return this;
  }

  /** Adds flags for the JVM, before {@code -javaagent}. */
  public Jvm flags(String... flags) {
    this.flags.addAll(List.of(flags));
    return this;
  }

  /** Adds flags for the JVM after {@code -javaagent}, for agents that must come second. */
  public Jvm flagsAfterAgent(String... flags) {
    flagsAfterAgent.addAll(List.of(flags));
    return this;
  }

  /** Turns the optimising compiler back on. It is off because most forks are short. */
  public Jvm fullSpeed() {
    return flags("-XX:TieredStopAtLevel=4");
  }

  /** Adds arguments for the main method. */
  public Jvm args(String... args) {
    this.args.addAll(List.of(args));
    return this;
  }

  public Jvm env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Jvm directory(Path directory) {
    this.directory = directory;
    return this;
  }

  /** Starts the JVM, and waits for nothing. */
  public App start() {
    Path agentHome = home != null ? home : Scratch.folder();
    List<String> command = new ArrayList<>(List.of(jdk.tool("java")));
    command.addAll(flags);
    if (agent) {
      StringJoiner all = new StringJoiner(",").add("home=" + agentHome);
      options.forEach((name, value) -> all.add(name + "=" + value));
      command.add("-javaagent:" + Build.agentJar() + "=" + all);
    }
    command.addAll(flagsAfterAgent);
    command.addAll(launch);
    command.addAll(args);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.directory(directory == null ? null : directory.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("FUSEBOX_.*|JAVA_TOOL_OPTIONS"));
    builder.environment().putAll(environment);
    return new App(builder, agentHome);
  }
}
