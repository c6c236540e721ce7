package dev.fusebox.tests.async;

import dev.fusebox.Observed;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@Tag("async")
class ReactorIT {
  private static Mono<String> mono(Work work) {
    CompletableFuture<String> run = work.start();
    return Mono.fromFuture(run).doOnCancel(() -> run.cancel(true));
  }

  @Nested
  class OfMono extends AsyncSuite {
    @Observed
    Mono<String> fetch(Work work) {
      return mono(work);
    }

    Mono<String> spare(Work work, Throwable cause) {
      return mono(work.after(cause));
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return fetch(work).toFuture();
    }
  }

  @Nested
  class OfFlux extends StreamSuite {
    @Observed
    Flux<String> fetch(Work work) {
      return mono(work).flux();
    }

    Flux<String> spare(Work work, Throwable cause) {
      return mono(work.after(cause)).flux();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return fetch(work).single().toFuture();
    }

    @Observed
    Flux<Integer> numbers(Iterable<Integer> source) {
      return Flux.fromStream(() -> StreamSupport.stream(source.spliterator(), false));
    }

    @Override
    protected List<Integer> take(int count, Iterable<Integer> source) {
      return numbers(source).take(count).collectList().block();
    }
  }
}
