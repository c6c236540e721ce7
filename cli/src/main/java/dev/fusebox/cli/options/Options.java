package dev.fusebox.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.cli.options.OptionSources.Given;
import dev.fusebox.control.text.Flags;
import dev.fusebox.control.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The agent's options, checked. No message about them repeats a secret.
 *
 * @param port a port, 0 for any, {@link #USUAL_PORT} or {@link #NO_PORT}
 * @param host null for loopback
 * @param token null for a random one
 */
public record Options(
    int port,
    @Nullable InetAddress host,
    @Nullable String token,
    @Nullable String readToken,
    @Nullable Path config,
    @Nullable String redis,
    boolean faults,
    boolean meters,
    boolean spans,
    Path home) {

  /** The usual port, or else the next free one. */
  static final int USUAL_PORT = -1;

  /** No dashboard. */
  public static final int NO_PORT = -2;

  private static final int MAX_TOKEN = 1024;

  /** The home folder when none is chosen. */
  public static Path usualHome() {
    return userHome().resolve(".fusebox");
  }

  /** The home folder that this JVM's properties and environment choose. */
  public static Path defaultHome() {
    return home(new OptionSources("", System.getProperties(), System.getenv()), Path.of(""));
  }

  /** Reads options from a command's flags alone, by their names here. A null value is unset. */
  public static Options ofFlags(Map<String, @Nullable String> flags) {
    return read(OptionSources.ofFlags(flags), Path.of(""));
  }

  /**
   * Reads every option, or throws an {@link IllegalArgumentException} that names the wrong one.
   *
   * @param directory where relative paths start
   */
  public static Options read(OptionSources sources, Path directory) {
    InetAddress host = host(sources.find("host"));
    String token = token(sources.find("token"), sources.find("tokenFile"), directory);
    Given readToken = sources.find("readToken");
    if (readToken != null && readToken.text().equals(token)) {
      throw readToken.error("it must differ from token, or its holders could change things");
    }
    Given config = sources.find("config");
    Given redis = sources.find("redis");
    Given faults = sources.find("faults");
    Given meters = sources.find("meters");
    Given spans = sources.find("spans");
    return new Options(
        port(sources.find("port")),
        host,
        token,
        readToken == null ? null : secret(readToken.text(), readToken),
        config == null ? null : path(config, directory),
        redis == null ? null : redis.text(),
        faults == null ? host == null || host.isLoopbackAddress() : onOrOff(faults),
        meters == null || onOrOff(meters),
        spans == null || onOrOff(spans),
        home(sources, directory));
  }

  @Override
  public String toString() {
    return "Options[port=" + port + ", home=" + home + "]";
  }

  private static int port(@Nullable Given given) {
    // Kubernetes sets FUSEBOX_PORT=tcp://... in every pod beside a service named fusebox.
    if (given == null || given.text().startsWith("tcp://")) {
      return USUAL_PORT;
    }
    if (given.text().equalsIgnoreCase("off")) {
      return NO_PORT;
    }
    try {
      int port = Integer.parseInt(given.text());
      if (port >= 0 && port <= 65_535) {
        return port;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number that is out of range.
    }
    throw given.error(Names.quote(given.text()) + " is not a port; use 1 to 65535, 0 or off");
  }

  private static @Nullable InetAddress host(@Nullable Given given) {
    if (given == null || given.text().equalsIgnoreCase("loopback")) {
      return null;
    }
    try {
      return InetAddress.getAllByName(given.text())[0];
    } catch (UnknownHostException e) {
      throw given.error(Names.quote(given.text()) + " is not a known host name or an address");
    }
  }

  private static @Nullable String token(
      @Nullable Given token, @Nullable Given file, Path directory) {
    if (file == null || (token != null && token.rank() < file.rank())) {
      return token == null ? null : secret(token.text(), token);
    }
    if (token != null && token.rank() == file.rank()) {
      throw file.error("give either token or tokenFile");
    }
    Path path = path(file, directory);
    try (InputStream in = Files.newInputStream(path)) {
      String text = new String(in.readNBytes(2 * MAX_TOKEN), UTF_8);
      return secret(text.replace("\uFEFF", "").strip(), file);
    } catch (IOException e) {
      throw file.error("cannot read " + path + " (" + e.getClass().getSimpleName() + ")");
    }
  }

  private static String secret(String text, Given source) {
    boolean fits = !text.isEmpty() && text.length() <= MAX_TOKEN;
    for (int i = 0; fits && i < text.length(); i++) {
      fits = text.charAt(i) > ' ' && text.charAt(i) <= '~';
    }
    if (!fits) {
      throw source.error("a token must be 1 to 1,024 ASCII characters, with no spaces");
    }
    return text;
  }

  private static boolean onOrOff(Given given) {
    if (!Flags.isFlag(given.text())) {
      throw given.error(Names.quote(given.text()) + " is neither on nor off");
    }
    return Flags.parse(given.text());
  }

  private static Path home(OptionSources sources, Path directory) {
    Given home = sources.find("home");
    return home != null ? path(home, directory) : usualHome();
  }

  /** A shell does not expand a tilde in the middle of {@code -javaagent}, so it is done here. */
  private static Path path(Given given, Path directory) {
    String text = given.text();
    try {
      return text.startsWith("~/")
          ? userHome().resolve(text.substring(2))
          : directory.resolve(text).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw given.error(Names.quote(text) + " is not a path: " + e.getReason());
    }
  }

  private static Path userHome() {
    return Path.of(System.getProperty("user.home"));
  }
}
