package dev.fusebox.cli.attach;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.control.UnreachableException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A process that an agent is to be loaded into. It finds out beforehand whether that can work,
 * since an attach begins with a SIGQUIT, which ends a process that is not a JVM waiting for it.
 */
final class AttachTarget {
  private static final int SIGQUIT = 3;

  private final long pid;
  private final Path jar;
  private final String retry;
  private final Path proc;

  /** {@code command} is the one being run, for advice on what to type instead. */
  AttachTarget(long pid, Path jar, String command) {
    this.pid = pid;
    this.jar = jar;
    this.retry = command + " " + pid;
    this.proc = Path.of("/proc", Long.toString(pid));
  }

  /** Throws, with the cause and what to type, if an attach cannot work. */
  void check() throws IOException {
    if (ProcessHandle.of(pid).isEmpty()) {
      throw cannot("there is no such process", "See 'fusebox ps --all'.");
    }
    if (!LocalJvm.canAttach()) {
      throw cannot(
          "this Java runtime has no module jdk.attach",
          "Use the java of a full JDK: JDK/bin/java -jar " + jar + " " + retry);
    }
    Optional<String> owner = otherOwner();
    if (owner.isPresent() && !ownUser().equals("root")) {
      throw cannot(
          "it belongs to the user " + owner.get(),
          "Run: sudo -u " + owner.get() + " java -jar " + jar + " " + retry);
    }
    if (Files.isDirectory(proc)) {
      checkOnLinux();
    } else if (!LocalJvm.list().containsKey(pid)) {
      throw cannot("it is not a JVM that allows attaching", restartAdvice());
    }
  }

  /** The user that runs it, if that is not the one who runs this. */
  Optional<String> otherOwner() {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().user())
        .filter(owner -> !owner.equals(ownUser()));
  }

  /** Where this process finds a path that the target sees, whose file system may be its own. */
  Path seenFromHere(Path path) {
    Path root = proc.resolve("root");
    return Files.isDirectory(root) ? root.resolve(path.getRoot().relativize(path)) : path;
  }

  /** Words a failure of the JDK's attach mechanism. */
  UnreachableException explain(IOException failure) {
    String message = String.valueOf(failure.getMessage());
    if (message.contains("Dynamic agent loading is not enabled")) {
      return cannot(
          "it does not allow agents to be loaded",
          restartAdvice() + " or with -XX:+EnableDynamicAgentLoading");
    }
    if (message.contains("does not support the attach mechanism")) {
      return disabled();
    }
    if (message.contains("Agent JAR not found")) {
      return unreadableJar();
    }
    if (message.contains("instrument")) {
      return cannot(
          "its runtime has no module java.instrument",
          "Build the runtime with: jlink --add-modules java.instrument,...");
    }
    return cannot(message, restartAdvice());
  }

  private void checkOnLinux() throws IOException {
    try (Stream<String> maps = Files.lines(proc.resolve("maps"), ISO_8859_1)) {
      if (maps.noneMatch(line -> line.contains("/libjvm."))) {
        throw cannot("it is not a JVM", "See 'fusebox ps --all'.");
      }
    } catch (AccessDeniedException e) {
      throw cannot(
          "this user may not look into it", "Run this as its own user, in its own container.");
    }
    if (Files.readString(proc.resolve("cmdline"), ISO_8859_1).contains("+DisableAttachMechanism")) {
      throw disabled();
    }
    if (!catchesQuit() && !LocalJvm.list().containsKey(pid)) {
      throw cannot("it is still starting, or ignores signals (-Xrs)", "Try again in a moment.");
    }
    if (!Files.exists(seenFromHere(jar))) {
      throw cannot(
          "it has a file system of its own, without " + jar,
          "Copy the jar into its container, and attach from inside.");
    }
  }

  private boolean catchesQuit() throws IOException {
    List<String> status = Files.readAllLines(proc.resolve("status"), ISO_8859_1);
    return status.stream()
        .filter(line -> line.startsWith("SigCgt:"))
        .map(line -> Long.parseUnsignedLong(line.substring("SigCgt:".length()).strip(), 16))
        .allMatch(caught -> (caught & (1L << (SIGQUIT - 1))) != 0);
  }

  private UnreachableException disabled() {
    return cannot("attaching is disabled in it (-XX:+DisableAttachMechanism)", restartAdvice());
  }

  private UnreachableException unreadableJar() {
    return cannot(
        "it cannot read " + jar,
        "Run: install -m 644 " + jar + " /opt/fusebox.jar && java -jar /opt/fusebox.jar " + retry);
  }

  private String restartAdvice() {
    return "Restart it with -javaagent:" + jar;
  }

  private UnreachableException cannot(String cause, String advice) {
    return new UnreachableException("cannot reach process " + pid + ": " + cause + ".\n" + advice);
  }

  private static String ownUser() {
    return System.getProperty("user.name");
  }
}
