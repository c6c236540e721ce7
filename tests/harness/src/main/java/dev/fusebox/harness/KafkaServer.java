package dev.fusebox.harness;

import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real Kafka broker, from Apache's jars on the test's class path. Where a test has an older
 * client there, the property {@code broker.clients} names the {@code kafka-clients} jar of the
 * broker.
 */
public final class KafkaServer implements AutoCloseable {
  private final int port = Scratch.freePort();
  private final App broker;

  private KafkaServer() throws IOException {
    Path folder = Scratch.folder();
    Path settings = folder.resolve("server.properties");
    Files.writeString(
        settings,
        """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%2$d
        log.dirs=%3$s
        log.cleaner.enable=false
        log.initial.task.delay.ms=0
        log.retention.check.interval.ms=1000
        log.index.size.max.bytes=65536
        group.initial.rebalance.delay.ms=0
        offsets.topic.num.partitions=1
        offsets.topic.replication.factor=1
        transaction.state.log.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        """
            .formatted(port, Scratch.freePort(), folder.resolve("log")));
    broker =
        Jvm.launching("-cp", classPath(), Main.class.getName())
            .withoutAgent()
            .flags(System.getProperty("broker.flags", "-Xmx1g").split(" "))
            .args(settings.toString())
            .start();
    broker.await("the broker's port", () -> listens() ? Optional.of(port) : Optional.empty());
  }

  /** Formats the broker's folder and runs it, in one JVM. */
  static final class Main {
    private Main() {}

    public static void main(String[] args) throws ReflectiveOperationException {
      String[] format = {"format", "--cluster-id", "fusebox-tests-clusterA", "--config", args[0]};
      Class.forName("kafka.tools.StorageTool")
          .getMethod("execute", String[].class, PrintStream.class)
          .invoke(null, format, System.out);
      Class.forName("kafka.Kafka").getMethod("main", String[].class).invoke(null, (Object) args);
    }
  }

  public static KafkaServer start() {
    try {
      return new KafkaServer();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String classPath() {
    String own = System.getProperty("broker.clients", "");
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(
            entry ->
                !own.isEmpty() && new File(entry).getName().startsWith("kafka-clients-")
                    ? own
                    : entry)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  public int port() {
    return port;
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  /** Kills it, since its data is scratch and a clean stop takes seconds. */
  @Override
  public void close() {
    broker.kill();
  }
}
