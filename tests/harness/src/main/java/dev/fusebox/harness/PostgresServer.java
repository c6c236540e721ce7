package dev.fusebox.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real PostgreSQL with an empty database {@code postgres}, which trusts the user {@code postgres}
 * with or without TLS. PostgreSQL refuses to run as root, so root runs it as {@code nobody}.
 */
public final class PostgresServer extends Child {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final Path DEBIAN_VERSIONS = Path.of("/usr/lib/postgresql");

  private final int port;

  private PostgresServer(List<String> command, Path folder, int port) {
    super(new ProcessBuilder(command).directory(folder.toFile()));
    this.port = port;
  }

  /** Makes a database cluster and starts it, which takes a second or two. */
  public static PostgresServer start() {
    try {
      Path folder = Scratch.folder();
      Path certificate = Files.copy(TestCertificate.certificatePem(), folder.resolve("server.crt"));
      Path key = Files.copy(TestCertificate.keyPem(), folder.resolve("server.key"));
      Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
      if (ROOT) {
        run(List.of("chown", "-R", "nobody", folder.toString()));
      }
      String data = folder.resolve("data").toString();
      run(
          command(
              "initdb", "-D", data, "-Upostgres", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"));
      int port = Scratch.freePort();
      List<String> command = command("postgres", "-D", data, "-h127.0.0.1", "-p" + port, "-F");
      command.addAll(List.of("--unix_socket_directories=", "--ssl=on"));
      command.addAll(List.of("--ssl_cert_file=" + certificate, "--ssl_key_file=" + key));
      PostgresServer server = new PostgresServer(command, folder, port);
      server.awaitOutput("ready to accept connections");
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** The JDBC URL, user included. */
  public String jdbcUrl(boolean tls) {
    return "jdbc:postgresql://127.0.0.1:%d/postgres?user=postgres&sslmode=%s"
        .formatted(port, tls ? "require" : "disable");
  }

  /** Stops it without waiting for clients to leave. */
  @Override
  public void close() {
    if (isAlive()) {
      signal("INT");
    }
    super.close();
  }

  private static List<String> command(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.add(Prerequisite.program(program, debianFolders()));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Debian keeps the server's programs off the path. The newest version comes first. */
  private static List<Path> debianFolders() throws IOException {
    if (!Files.isDirectory(DEBIAN_VERSIONS)) {
      return List.of();
    }
    try (Stream<Path> versions = Files.list(DEBIAN_VERSIONS)) {
      return versions
          .sorted(Comparator.reverseOrder())
          .map(version -> version.resolve("bin"))
          .toList();
    }
  }
}
