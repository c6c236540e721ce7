package dev.fusebox.integrations.mutiny;

import dev.fusebox.integrations.streams.PublisherType;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.ContextSupport;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Flow.Subscriber;

/** Guards each subscription to one of Mutiny's types, and passes the subscriber's context on. */
public abstract class MutinyType extends PublisherType {
  MutinyType(Shape shape) {
    super(shape);
  }

  @Override
  protected final void subscribe(Object work, Subscriber<Object> source, Subscriber<?> onBehalfOf) {
    Multi<?> items = work instanceof Uni<?> uni ? uni.toMulti() : (Multi<?>) work;
    Context context = onBehalfOf instanceof ContextSupport own ? own.context() : Context.empty();
    var unused =
        items
            .subscribe()
            .with(
                context, source::onSubscribe, source::onNext, source::onError, source::onComplete);
  }

  /** Guards a {@link Uni}. A null item is a publisher that completes empty. */
  public static final class Unis extends MutinyType {
    public Unis() {
      super(Shape.SINGLE);
    }

    @Override
    protected Object from(Publisher<Object> guarded) {
      return Uni.createFrom().publisher(guarded);
    }
  }

  /** Guards a {@link Multi}. */
  public static final class Multis extends MutinyType {
    public Multis() {
      super(Shape.STREAM);
    }

    @Override
    protected Object from(Publisher<Object> guarded) {
      return Multi.createFrom().publisher(guarded);
    }
  }
}
