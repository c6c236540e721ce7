package dev.fusebox.agent.pipeline.reactor;

import dev.fusebox.agent.pipeline.AsyncType;
import dev.fusebox.agent.pipeline.Work;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.util.context.ContextView;

/**
 * Guards each subscription to a {@link Flux}. An attempt's result is the stream itself, once its
 * first signal has shown it to be good; its slot is held until the stream ends.
 */
public final class Fluxes implements AsyncType {
  @Override
  public Object wrap(Launcher launcher) {
    return Flux.deferContextual(
        context -> {
          Disposable.Composite attempts = Disposables.composite();
          return Monos.answer(launcher, body -> subscribe(body, context, attempts))
              .flatMapMany(stream -> (Flux<?>) stream)
              .doOnTerminate(attempts::dispose)
              .doFinally(signal -> attempts.dispose());
        });
  }

  private static Work subscribe(
      @Nullable Object body, ContextView context, Disposable.Composite attempts) {
    if (!(body instanceof Flux<?> flux)) {
      return Work.ofValue(null);
    }
    CompletableFuture<@Nullable Object> first = new CompletableFuture<>();
    CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    Disposable subscription =
        flux.switchOnFirst(
                (signal, stream) -> {
                  Throwable failure = signal.getThrowable();
                  if (!signal.hasValue()) {
                    ended.complete(null);
                  }
                  if (failure == null) {
                    first.complete(stream);
                  } else {
                    first.completeExceptionally(failure);
                  }
                  return Flux.never();
                },
                false)
            .contextWrite(context)
            .subscribe(null, first::completeExceptionally);
    Runnable stop =
        () -> {
          subscription.dispose();
          ended.complete(null);
        };
    if (!attempts.add(stop::run)) {
      stop.run();
    }
    return new Work(first, ended, stop, true);
  }
}
