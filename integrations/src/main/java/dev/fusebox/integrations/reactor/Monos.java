package dev.fusebox.integrations.reactor;

import dev.fusebox.core.site.AsyncType;
import dev.fusebox.core.site.Caller;
import java.util.function.Consumer;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** Guards each subscription to a {@link Mono}. */
public final class Monos implements AsyncType {
  @Override
  public Object wrap(Consumer<Caller> launch) {
    return new Mono<Object>() {
      @Override
      public void subscribe(CoreSubscriber<? super Object> subscriber) {
        ReactorRelay.subscribe(subscriber, /* single= */ true, launch);
      }
    };
  }
}
