package dev.fusebox.integrations.streams;

import dev.fusebox.core.site.AsyncType;
import dev.fusebox.core.site.Caller;
import dev.fusebox.core.site.Caller.Listener;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Flow.Subscriber;
import java.util.concurrent.Flow.Subscription;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Guards a library's type that can be converted to and from the JDK's {@link Publisher}. */
public abstract class PublisherType implements AsyncType {
  /** How a type gives its values. */
  public enum Shape {
    /** At most one. */
    SINGLE,
    /** Any number, as they are asked for. */
    STREAM,
    /** Any number, with no backpressure, so that subscribing may not return until the last. */
    PUSHED
  }

  private final Shape shape;

  protected PublisherType(Shape shape) {
    this.shape = shape;
  }

  /** The publisher as the library's type. */
  protected abstract Object from(Publisher<Object> guarded);

  /**
   * Subscribes to an object of the library's type.
   *
   * @param onBehalfOf the subscriber to the guarded method's result
   */
  protected abstract void subscribe(
      Object work, Subscriber<Object> source, Subscriber<?> onBehalfOf);

  @Override
  public final Object wrap(Consumer<Caller> launch) {
    return from(subscriber -> new Downstream(subscriber).start(launch));
  }

  private final class Downstream extends Relay implements Subscription {
    private final Subscriber<Object> subscriber;

    Downstream(Subscriber<Object> subscriber) {
      super(shape == Shape.SINGLE);
      this.subscriber = subscriber;
    }

    void start(Consumer<Caller> launch) {
      subscriber.onSubscribe(this);
      if (!hasGivenUp()) {
        launch.accept(this);
      }
    }

    @Override
    protected Source<?> subscribeTo(Object work, Listener listener) {
      Upstream source = new Upstream(this, listener);
      if (shape == Shape.PUSHED) {
        listener.startLast(() -> subscribe(work, source, subscriber));
      } else {
        subscribe(work, source, subscriber);
      }
      return source;
    }

    @Override
    public void request(long count) {
      if (count > 0) {
        requestMore(count);
      } else {
        cancel();
        subscriber.onError(new IllegalArgumentException("a request must be positive: " + count));
      }
    }

    @Override
    protected void next(Object element) {
      subscriber.onNext(element);
    }

    @Override
    protected void terminate(@Nullable Throwable failure) {
      if (failure == null) {
        subscriber.onComplete();
      } else {
        subscriber.onError(failure);
      }
    }
  }

  private static final class Upstream extends Source<Subscription> implements Subscriber<Object> {
    Upstream(Relay relay, Listener listener) {
      super(relay, listener);
    }

    @Override
    public void onSubscribe(Subscription given) {
      subscribed(given);
    }

    @Override
    protected void request(Subscription subscription, long count) {
      subscription.request(count);
    }

    @Override
    protected void cancel(Subscription subscription) {
      subscription.cancel();
    }
  }
}
