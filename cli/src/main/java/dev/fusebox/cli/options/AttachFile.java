package dev.fusebox.cli.options;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The owner-only file through which the command line talks to an agent that it loads. The JDK's
 * attach call carries one short string in, and nothing out. So the string names this file, which
 * holds the request until the agent replaces it with its reply.
 */
public record AttachFile(Path path) {
  /** Marks an agent's argument as the path of such a file, rather than options. */
  public static final String MARK = "@";

  /**
   * What the command line wants.
   *
   * @param directory where relative paths in the options start
   * @param home the home folder for when the options name none; empty to leave it to the JVM
   */
  public record Request(boolean detach, String options, String directory, String home) {}

  /** What became of a request. */
  public enum Result {
    ATTACHED,
    ALREADY_ATTACHED,
    DETACHED,
    NOT_ATTACHED,
    FAILED
  }

  /**
   * The agent's answer.
   *
   * @param link the dashboard's address with the token, if it listens
   * @param messages why it failed, or else what does not work as its author meant
   */
  public record Reply(Result result, @Nullable String link, List<String> messages) {}

  public void write(Request request) throws IOException {
    Properties values = new Properties();
    values.setProperty("detach", Boolean.toString(request.detach()));
    values.setProperty("options", request.options());
    values.setProperty("directory", request.directory());
    values.setProperty("home", request.home());
    store(values);
  }

  public void write(Reply reply) throws IOException {
    Properties values = new Properties();
    values.setProperty("result", reply.result().name());
    if (reply.link() != null) {
      values.setProperty("link", reply.link());
    }
    values.setProperty("messages", String.join("\n", reply.messages()));
    store(values);
  }

  public Request readRequest() throws IOException {
    Properties values = load();
    return new Request(
        Boolean.parseBoolean(values.getProperty("detach")),
        values.getProperty("options", ""),
        values.getProperty("directory", ""),
        values.getProperty("home", ""));
  }

  /** The reply, or nothing if the agent wrote none. */
  public Optional<Reply> readReply() throws IOException {
    Properties values = load();
    List<String> messages = values.getProperty("messages", "").lines().toList();
    return Optional.ofNullable(values.getProperty("result"))
        .map(result -> new Reply(Result.valueOf(result), values.getProperty("link"), messages));
  }

  private Properties load() throws IOException {
    Properties values = new Properties();
    try (Reader in = Files.newBufferedReader(path)) {
      values.load(in);
    }
    return values;
  }

  /** Never creates the file: one made here would not be owner-only. */
  private void store(Properties values) throws IOException {
    try (Writer out = Files.newBufferedWriter(path, StandardOpenOption.TRUNCATE_EXISTING)) {
      values.store(out, null);
    }
  }
}
