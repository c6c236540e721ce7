package dev.fusebox.tests.async;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.CircuitBreaker;
import dev.fusebox.Observed;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("async")
class MutinyIT {
  private static Uni<String> uni(Work work) {
    CompletableFuture<String> run = work.start();
    return Uni.createFrom().completionStage(run).onCancellation().invoke(() -> run.cancel(true));
  }

  @CircuitBreaker
  @SuppressWarnings("removal") // Mutiny 2 has keys of no other type than String.
  Uni<String> user() {
    return Uni.createFrom()
        .context(
            context ->
                Uni.createFrom()
                    .item(context.contains("user") ? context.<String>get("user") : null));
  }

  @CircuitBreaker
  Multi<String> users() {
    return user().toMulti();
  }

  @Test
  void theSubscribersContextAndANullItemPassThrough() {
    Context ann = Context.of("user", "ann");

    assertThat(user().awaitUsing(ann).indefinitely()).isEqualTo("ann");
    assertThat(users().collect().asList().awaitUsing(ann).indefinitely()).containsExactly("ann");
    assertThat(user().await().indefinitely()).isNull();
  }

  @Nested
  class OfUni extends AsyncSuite {
    @Observed
    Uni<String> fetch(Work work) {
      return uni(work);
    }

    Uni<String> spare(Work work, Throwable cause) {
      return uni(work.after(cause));
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return fetch(work).subscribeAsCompletionStage();
    }
  }

  @Nested
  class OfMulti extends StreamSuite {
    @Observed
    Multi<String> fetch(Work work) {
      return uni(work).toMulti();
    }

    Multi<String> spare(Work work, Throwable cause) {
      return uni(work.after(cause)).toMulti();
    }

    @Override
    protected CompletableFuture<String> call(Work work) {
      return fetch(work).collect().last().subscribeAsCompletionStage();
    }

    @Observed
    Multi<Integer> numbers(Iterable<Integer> source) {
      return Multi.createFrom().iterable(source);
    }

    @Override
    protected List<Integer> take(int count, Iterable<Integer> source) {
      return numbers(source).select().first(count).collect().asList().await().indefinitely();
    }
  }
}
