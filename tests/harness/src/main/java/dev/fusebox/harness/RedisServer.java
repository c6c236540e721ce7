package dev.fusebox.harness;

import java.util.ArrayList;
import java.util.List;

/**
 * A real {@code redis-server} from the path. Closing it and starting one on its port restarts it.
 */
public final class RedisServer extends Child {
  private final int port;
  private final int tlsPort;

  private RedisServer(List<String> command, int port, int tlsPort) {
    super(new ProcessBuilder(command).directory(Scratch.folder().toFile()));
    this.port = port;
    this.tlsPort = tlsPort;
  }

  /** Starts one on a free port, with further arguments such as {@code --requirepass secret}. */
  public static RedisServer start(String... arguments) {
    return startOn(Scratch.freePort(), arguments);
  }

  public static RedisServer startOn(int port, String... arguments) {
    return start(port, 0, List.of(arguments));
  }

  /** Starts one that also listens on {@link #tlsPort}, with the {@link TestCertificate}. */
  public static RedisServer startWithTls(String... arguments) {
    int tlsPort = Scratch.freePort();
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--tls-port", Integer.toString(tlsPort), "--tls-auth-clients", "no"));
    all.addAll(List.of("--tls-cert-file", TestCertificate.certificatePem().toString()));
    all.addAll(List.of("--tls-key-file", TestCertificate.keyPem().toString()));
    return start(Scratch.freePort(), tlsPort, all);
  }

  private static RedisServer start(int port, int tlsPort, List<String> arguments) {
    String program = Prerequisite.program("redis-server", List.of());
    List<String> command = new ArrayList<>(List.of(program, "--bind", "127.0.0.1"));
    command.addAll(List.of("--port", Integer.toString(port), "--save", ""));
    command.addAll(arguments);
    RedisServer server = new RedisServer(command, port, tlsPort);
    server.awaitOutput("Ready to accept connections");
    return server;
  }

  public int port() {
    return port;
  }

  public int tlsPort() {
    return tlsPort;
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Runs a command with {@code redis-cli}, and returns its answer. */
  public String cli(String... words) {
    List<String> command = new ArrayList<>(List.of("redis-cli", "-p", Integer.toString(port)));
    command.addAll(List.of(words));
    return run(command).strip();
  }
}
