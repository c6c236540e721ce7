package dev.fusebox.agent.pipeline.reactor;

import dev.fusebox.agent.pipeline.AsyncType;
import dev.fusebox.agent.pipeline.Work;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** Guards each subscription to a {@link Mono}. */
@SuppressWarnings("FutureReturnValueIgnored") // The callback only signals the subscriber.
public final class Monos implements AsyncType {
  @Override
  public Object wrap(Launcher launcher) {
    return Mono.deferContextual(context -> answer(launcher, body -> subscribe(body, context)));
  }

  /** The answer of one call, which is launched on subscription and cancelled with it. */
  static Mono<Object> answer(Launcher launcher, Function<@Nullable Object, Work> subscribe) {
    return Mono.create(
        sink -> {
          CompletableFuture<@Nullable Object> answer = launcher.launch(subscribe);
          AtomicBoolean cancelled = new AtomicBoolean();
          sink.onCancel(
              () -> {
                cancelled.set(true);
                answer.cancel(true);
              });
          answer.whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  sink.success(value);
                } else if (!cancelled.get()) {
                  // Reactor would log an error that comes after the subscriber has left.
                  sink.error(failure);
                }
              });
        });
  }

  private static Work subscribe(@Nullable Object body, ContextView context) {
    if (!(body instanceof Mono<?> mono)) {
      return Work.ofValue(null);
    }
    CompletableFuture<@Nullable Object> result =
        mono.cast(Object.class).contextWrite(context).toFuture();
    return new Work(result, result, () -> result.cancel(true), true);
  }
}
