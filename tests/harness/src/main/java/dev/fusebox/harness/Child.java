package dev.fusebox.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A process that a test started. A wait that fails shows everything that it printed. */
public class Child implements AutoCloseable {
  /** How long any wait lasts. It is only ever used up by a test that fails. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final long POLL_MILLIS = 10;

  private final List<String> command;
  private final Process process;
  private final Path out;
  private final Path err;

  /** Starts the process, and keeps its output. */
  public Child(ProcessBuilder builder) {
    command = List.copyOf(builder.command());
    Path folder = Scratch.folder();
    out = folder.resolve("out");
    err = folder.resolve("err");
    try {
      process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
  }

  /** Runs a command to its end, and fails unless it succeeds. Returns its standard output. */
  public static String run(List<String> command) {
    try (Child child = new Child(new ProcessBuilder(command))) {
      return child.awaitSuccess(PATIENCE);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Its standard output so far. */
  public String out() {
    return read(out);
  }

  /** Its standard error so far, where the agent's messages go. */
  public String err() {
    return read(err);
  }

  /** Writes a line to its standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw failure("It no longer reads its input: " + e);
    }
  }

  /** Waits until whole lines of either output contain a match, and returns the first. */
  public MatchResult awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex, Pattern.MULTILINE);
    return await(
        "output that matches " + regex,
        () -> pattern.matcher(wholeLines(out()) + wholeLines(err())).results().findFirst());
  }

  /** Waits until the probe finds something. Fails at once if the process ends without it. */
  public <T> T await(String what, Supplier<Optional<T>> probe) {
    long start = System.nanoTime();
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      boolean alive = process.isAlive();
      Optional<T> found = probe.get();
      if (found.isPresent()) {
        return found.get();
      }
      if (!alive) {
        throw failure("It exited with status " + process.exitValue() + " before " + what);
      }
      endsWithin(POLL_MILLIS);
    }
    throw failure("Gave up waiting for " + what);
  }

  /** Waits for it to end, and returns its exit status. */
  public int awaitExit() {
    if (!endsWithin(PATIENCE.toMillis())) {
      throw failure("It did not exit");
    }
    return process.exitValue();
  }

  /** Waits for it to end, and fails unless it succeeds. Returns its standard output. */
  public String awaitSuccess(Duration patience) {
    if (!endsWithin(patience.toMillis())) {
      throw failure(command + " did not exit");
    }
    if (process.exitValue() != 0) {
      throw failure(command + " exited with status " + process.exitValue());
    }
    return out();
  }

  /** Sends a signal by name, such as {@code STOP}, {@code CONT} or {@code INT}. */
  public void signal(String name) {
    run(List.of("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid())));
  }

  /** Ends it with no chance to clean up. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Asks it to end, and kills it if it does not. */
  @Override
  public void close() {
    process.destroy();
    if (!endsWithin(10_000)) {
      kill();
    }
  }

  /** An error that carries the process's output. */
  public AssertionError failure(String message) {
    return new AssertionError(message + "\n--- out\n" + out() + "--- err\n" + err());
  }

  private boolean endsWithin(long millis) {
    try {
      return process.waitFor(millis, MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static String wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
