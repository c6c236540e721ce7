package dev.fusebox.clients.socket;

import static dev.fusebox.clients.Overruns.afterTheDeadline;
import static dev.fusebox.clients.Overruns.afterTheDeadlineInAPool;
import static dev.fusebox.clients.Overruns.awaitEndOfGrace;
import static dev.fusebox.clients.Overruns.onEachKindOfThread;
import static dev.fusebox.clients.Overruns.returnedLate;
import static dev.fusebox.clients.Overruns.timesOut;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fusebox.TimedOutException;
import dev.fusebox.Timeout;
import dev.fusebox.clients.Agent;
import dev.fusebox.clients.DeadlineSuite;
import dev.fusebox.clients.FidelitySuite;
import dev.fusebox.clients.Overruns;
import dev.fusebox.harness.Scratch;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A deadline closes no file, channel or socket that outlives its call. */
@Tag(DeadlineSuite.TAG)
class SharedIoIT {
  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
  }

  private static ByteBuffer oneByte() {
    return ByteBuffer.allocate(1);
  }

  @TestFactory
  List<DynamicTest> aFileStaysOpenAndTheInterruptStillEndsTheNextWait() throws Exception {
    return onEachKindOfThread(
        () -> {
          Path folder = Scratch.folder();
          try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE);
              OutputStream log = Files.newOutputStream(folder.resolve("log"))) {
            Overruns.Work work =
                () -> {
                  file.write(oneByte());
                  file.force(true);
                  file.map(FileChannel.MapMode.READ_WRITE, 0, 1).force();
                  file.lock().release();
                  log.write('x');
                  assertThatThrownBy(() -> Thread.sleep(60_000))
                      .isInstanceOf(InterruptedException.class);
                };
            afterTheDeadline(work);
            afterTheDeadlineInAPool(work);

            assertThat(file.size()).isEqualTo(2);
            assertThat(folder.resolve("log")).hasContent("xx");
          }
        });
  }

  @TestFactory
  List<DynamicTest> aDeadlineThatFallsInAReadLeavesTheFileOpen() throws Exception {
    return onEachKindOfThread(
        () -> {
          Path path = Files.write(Scratch.folder().resolve("data"), new byte[1 << 22]);
          try (FileChannel file = FileChannel.open(path)) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 22);
            timesOut(
                () -> {
                  while (!Thread.currentThread().isInterrupted()) {
                    file.read(buffer.clear(), 0);
                  }
                  return null;
                });

            assertThat(file.isOpen()).isTrue();
          }
        });
  }

  @Timeout("400ms")
  private static Mono<Object> onReactorsThread(Callable<Object> work) {
    return Mono.fromCallable(work).subscribeOn(Schedulers.boundedElastic());
  }

  @Test
  void theInterruptWithWhichReactorCancelsATaskEndsItsWaitAndLeavesTheFileOpen() throws Exception {
    Path path = Files.write(Scratch.folder().resolve("data"), new byte[1 << 22]);
    try (FileChannel file = FileChannel.open(path)) {
      ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 22);
      AtomicBoolean timedOut = new AtomicBoolean();
      CompletableFuture<Throwable> failure = new CompletableFuture<>();
      ThrowingCallable work =
          () -> {
            while (!timedOut.get()) {
              file.read(buffer.clear(), 0);
            }
            Overruns.awaitInterrupt();
            file.read(buffer.clear(), 0);
          };
      onReactorsThread(() -> "warm").onErrorReturn("").block();

      assertThatThrownBy(onReactorsThread(() -> failure.complete(catchThrowable(work)))::block)
          .isInstanceOf(TimedOutException.class);
      timedOut.set(true);

      assertThat(failure.get(1, TimeUnit.MINUTES)).isNull();
      assertThat(file.isOpen()).isTrue();
    }
  }

  @Test
  void theApplicationsOwnInterruptStillClosesAChannel() throws Exception {
    try (FileChannel file = FileChannel.open(Scratch.folder().resolve("data"), CREATE, WRITE)) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> DeadlineSuite.Guarded.call(() -> file.write(oneByte())));

      assertThat(Thread.interrupted()).isTrue();
      assertThat(file.isOpen()).isFalse();
    }
  }

  @Test
  void aFileDatabaseKeepsItsRowsAndItsOtherConnections() throws Exception {
    String url = "jdbc:h2:" + Scratch.folder().resolve("orders");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("create table docs as select cast(repeat('x', 1000000) as clob) doc");
    }
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      ResultSet row = statement.executeQuery("select doc from docs");
      row.next();

      afterTheDeadline(() -> assertThat(row.getString(1)).hasSize(1_000_000));

      assertThat(statement.executeUpdate("insert into docs values ('y')")).isEqualTo(1);
      statement.execute("checkpoint sync");
    }
  }

  @TestFactory
  List<DynamicTest> aLogsSocketTakesLateLinesEvenAfterTheGrace() throws Exception {
    return onEachKindOfThread(
        () -> {
          try (ServerSocket collector = listen();
              Socket log = new Socket(collector.getInetAddress(), collector.getLocalPort());
              Socket lines = collector.accept()) {
            OutputStream out = log.getOutputStream();
            afterTheDeadline(() -> out.write('a'));
            afterTheDeadline(
                () -> {
                  out.write('b');
                  new Socket(collector.getInetAddress(), collector.getLocalPort()).close();
                  awaitEndOfGrace();
                  out.write('c');
                });
            out.write('d');

            assertThat(lines.getInputStream().readNBytes(4)).asString().isEqualTo("abcd");
          }
        });
  }

  @TestFactory
  List<DynamicTest> aLogsSocketThatIsFullAtTheDeadlineStaysOpen() throws Exception {
    return onEachKindOfThread(
        () -> {
          try (ServerSocket collector = listen();
              Socket log = new Socket(collector.getInetAddress(), collector.getLocalPort());
              Socket lines = collector.accept()) {
            byte[] line = new byte[1 << 25];
            log.getOutputStream().write('a');
            Future<?> drained =
                FidelitySuite.THREADS.submit(
                    () -> {
                      Thread.sleep(2 * DeadlineSuite.Guarded.TIMEOUT_MILLIS);
                      lines.getInputStream().skipNBytes(line.length + 2L);
                      return null;
                    });

            Throwable thrown =
                timesOut(
                    () -> {
                      log.getOutputStream().write(line);
                      Overruns.awaitInterrupt();
                      return null;
                    });

            assertThat(thrown).isNull();
            log.getOutputStream().write('b');
            drained.get();
          }
        });
  }

  @TestFactory
  List<DynamicTest> aSocketChannelThatOthersUseStaysOpen() throws Exception {
    return onEachKindOfThread(
        () -> {
          try (ServerSocket server = listen();
              SocketChannel channel = SocketChannel.open(server.getLocalSocketAddress());
              Socket peer = server.accept()) {
            Future<Integer> reader = FidelitySuite.THREADS.submit(() -> channel.read(oneByte()));

            afterTheDeadline(() -> channel.write(oneByte()));

            peer.getOutputStream().write(peer.getInputStream().read());
            assertThat(reader.get()).isEqualTo(1);
          }
        });
  }

  @TestFactory
  List<DynamicTest> theWaitForTheReplyToTheCallsOwnRequestOnAChannelEnds() throws Exception {
    return onEachKindOfThread(
        () -> {
          try (ServerSocket server = listen();
              SocketChannel channel = SocketChannel.open(server.getLocalSocketAddress())) {
            Throwable thrown = timesOut(() -> channel.write(oneByte()) + channel.read(oneByte()));

            assertThat(thrown).isInstanceOf(IOException.class);
            assertThat(channel.isOpen()).as("its reply would go to the next reader").isFalse();
          }
        });
  }

  @TestFactory
  List<DynamicTest> aSelectorWakesAndStaysOpenWithItsChannels() throws Exception {
    return onEachKindOfThread(
        () -> {
          Pipe pipe = Pipe.open();
          try (Selector selector = Selector.open();
              Pipe.SinkChannel sink = pipe.sink();
              Pipe.SourceChannel source = pipe.source()) {
            source.configureBlocking(false).register(selector, SelectionKey.OP_READ);

            assertThat(timesOut(() -> selector.select() + sink.write(oneByte()))).isNull();

            assertThat(selector.select()).isEqualTo(1);
          }
        });
  }

  @Test
  void aLateStreamIsClosedIfTheCallOpenedIt() throws Exception {
    Path path = Files.writeString(Scratch.folder().resolve("data"), "text");
    try (InputStream shared = Files.newInputStream(path)) {
      returnedLate(() -> shared);
      InputStream own = returnedLate(() -> Files.newInputStream(path));
      InputStream plain = returnedLate(() -> new FileInputStream(path.toFile()));

      Agent.eventually(() -> assertThatThrownBy(own::read).isInstanceOf(IOException.class));
      Agent.eventually(() -> assertThatThrownBy(plain::read).isInstanceOf(IOException.class));
      assertThat(shared).hasContent("text");
    }
  }
}
