package dev.fusebox.tests.guard;

import static dev.fusebox.agent.engine.Woven.rig;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fusebox.Fallback;
import dev.fusebox.RateLimited;
import dev.fusebox.Retry;
import dev.fusebox.agent.engine.Woven;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.xml.transform.stream.StreamSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Mono;

@ExtendWith(Woven.class)
@SuppressWarnings({"UnusedMethod", "UnusedVariable", "JdkObsolete", "UnnecessaryStringBuilder"})
class SingleUseArgumentsTest {
  static class Uploads {
    int attempts;

    @Retry(attempts = 2, backoff = "1s")
    @Fallback("spool")
    String send(Object... parts) throws IOException {
      attempts++;
      throw new IOException("reset");
    }

    @Retry
    void drain(Queue<String> jobs) throws IOException {
      attempts++;
      throw new IOException("reset");
    }

    @Retry
    CompletableFuture<String> later(Object body) {
      attempts++;
      return CompletableFuture.failedFuture(new IOException("reset"));
    }

    @Retry
    Mono<String> lazily(Object body) {
      attempts++;
      return Mono.error(new IOException("reset"));
    }

    @RateLimited("1/h")
    @Fallback("spool")
    String limited(InputStream body) {
      return "sent";
    }

    String spool() {
      return "spooled";
    }
  }

  record Upload(String name, Object content) {}

  static class Service {
    final Consumer<String> listener = event -> {};
    final StringBuilder log = new StringBuilder();
  }

  private static InputStream stream() {
    return new ByteArrayInputStream(new byte[1]);
  }

  @Test
  void theFailureStandsWhereverSuchAnArgumentIs() {
    Iterator<Integer> iterator = List.of(1).iterator();
    for (Object argument :
        List.of(
            stream(),
            new ByteArrayOutputStream(),
            new StringReader(""),
            new StringWriter(),
            new StringBuilder(),
            new Scanner(""),
            new StreamSource(stream()),
            Channels.newChannel(stream()),
            ByteBuffer.allocate(1),
            iterator,
            IntStream.of(1),
            new ArrayDeque<>(),
            (Consumer<String>) row -> {},
            (Iterable<Integer>) () -> iterator,
            List.of(stream()),
            Map.of("file", Optional.of(stream())),
            new Upload("outer", List.of(new Upload("inner", stream()))))) {
      Uploads uploads = new Uploads();

      assertThatThrownBy(() -> uploads.send("name", argument))
          .as(argument.getClass().getName())
          .hasMessage("reset");
      assertThat(uploads.attempts).isEqualTo(1);
    }
  }

  @Test
  void whatCanBeUsedAgainIsRetriedAndHandedOn() throws IOException {
    List<Object> ring = new ArrayList<>();
    ring.add(ring);
    for (Object argument :
        List.of(
            new byte[1],
            ring,
            new LinkedList<>(),
            new Upload("name", "text"),
            new Service(),
            (Supplier<InputStream>) SingleUseArgumentsTest::stream)) {
      Uploads uploads = new Uploads();

      assertThat(uploads.send(argument, null)).isEqualTo("spooled");
      assertThat(uploads.attempts).isEqualTo(2);
    }
  }

  @Test
  void aListThatIsPassedAsAQueueIsNotRetried() {
    Uploads uploads = new Uploads();

    assertThatThrownBy(() -> uploads.drain(new LinkedList<>())).hasMessage("reset");
    assertThat(uploads.attempts).isEqualTo(1);
  }

  @Test
  void aFutureOrAMonoIsNotRetriedEither() {
    Uploads uploads = new Uploads();

    assertThat(uploads.later(stream())).isCompletedExceptionally();
    assertThat(uploads.lazily(stream()).toFuture()).isCompletedExceptionally();
    rig().advance("1m");
    assertThat(uploads.attempts).isEqualTo(2);
  }

  @Test
  void aCallThatNeverReachedItsBodyStillFallsBack() {
    Uploads uploads = new Uploads();
    uploads.limited(stream());

    assertThat(uploads.limited(stream())).isEqualTo("spooled");
  }
}
