package dev.fusebox.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SubscriberTest {
  private final StringBuilder received = new StringBuilder();
  private boolean ready = true;
  private boolean gone;

  private final Subscriber subscriber =
      new Subscriber(
          new ServletOutputStream() {
            @Override
            public boolean isReady() {
              return ready;
            }

            @Override
            public void setWriteListener(WriteListener listener) {}

            @Override
            public void write(int b) throws IOException {
              if (gone) {
                throw new IOException("broken pipe");
              }
              received.append((char) b);
            }
          },
          () -> {});

  @Test
  void aReaderThatFellBehindMissesFramesAndThenGetsAFullOne() throws IOException {
    subscriber.onWritePossible();
    offer(1);
    offer(2);
    ready = false;
    offer(3);
    ready = true;
    offer(4);
    offer(5);
    assertThat(received).hasToString("full1 change2 full4 change5 ");
  }

  @Test
  void aReaderThatLeftEndsItsStream() throws IOException {
    CompletableFuture<Void> ended = subscriber.start();
    subscriber.onWritePossible();
    gone = true;
    offer(1);
    assertThat(ended).isCompleted();
  }

  private void offer(int frame) {
    subscriber.offer(
        () -> ("change" + frame + " ").getBytes(UTF_8),
        () -> ("full" + frame + " ").getBytes(UTF_8));
  }
}
