package dev.fusebox.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A real MariaDB with an empty database {@code test}, which lets {@code root} in without a
 * password, with or without TLS.
 */
public final class MariaDbServer extends Child {
  /** Debian keeps the server off an ordinary user's path. */
  private static final List<Path> DEBIAN_FOLDERS = List.of(Path.of("/usr/sbin"));

  private final int port;

  private MariaDbServer(List<String> command, int port) {
    super(new ProcessBuilder(command));
    this.port = port;
  }

  /** Makes a data folder and starts the server, which takes about a second. */
  public static MariaDbServer start(String... options) {
    String program = Prerequisite.program("mariadbd", DEBIAN_FOLDERS);
    Path folder = Scratch.folder();
    List<String> common =
        List.of(
            "--no-defaults",
            "--datadir=" + folder.resolve("data"),
            "--user=" + System.getProperty("user.name"),
            "--skip-name-resolve",
            "--innodb-log-file-size=4M",
            "--innodb-flush-method=nosync");
    List<String> install = new ArrayList<>(List.of("mariadb-install-db"));
    install.addAll(common);
    install.add("--auth-root-authentication-method=normal");
    run(install);

    int port = Scratch.freePort();
    List<String> command = new ArrayList<>();
    command.add(program);
    command.addAll(common);
    command.addAll(List.of("--bind-address=127.0.0.1", "--port=" + port));
    command.add("--socket=" + folder.resolve("socket"));
    command.add("--ssl-cert=" + TestCertificate.certificatePem());
    command.add("--ssl-key=" + TestCertificate.keyPem());
    command.addAll(List.of(options));
    MariaDbServer server = new MariaDbServer(command, port);
    server.awaitOutput("ready for connections");
    return server;
  }

  public int port() {
    return port;
  }
}
