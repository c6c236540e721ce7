package dev.fusebox.integrations.reactor;

import dev.fusebox.core.site.AsyncType;
import dev.fusebox.core.site.Caller;
import java.util.function.Consumer;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;

/** Guards each subscription to a {@link Flux}. */
public final class Fluxes implements AsyncType {
  @Override
  public Object wrap(Consumer<Caller> launch) {
    return new Flux<Object>() {
      @Override
      public void subscribe(CoreSubscriber<? super Object> subscriber) {
        ReactorRelay.subscribe(subscriber, /* single= */ false, launch);
      }
    };
  }
}
