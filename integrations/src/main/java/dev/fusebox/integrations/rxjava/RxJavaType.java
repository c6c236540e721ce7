package dev.fusebox.integrations.rxjava;

import dev.fusebox.integrations.streams.PublisherType;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Flow.Subscriber;
import java.util.function.Function;
import org.reactivestreams.FlowAdapters;

/** Guards each subscription to one of RxJava's types, by way of a {@link Flowable}. */
public abstract class RxJavaType extends PublisherType {
  private final Function<Flowable<Object>, Object> fromFlowable;
  private final Function<Object, Flowable<?>> toFlowable;

  RxJavaType(
      Shape shape,
      Function<Flowable<Object>, Object> fromFlowable,
      Function<Object, Flowable<?>> toFlowable) {
    super(shape);
    this.fromFlowable = fromFlowable;
    this.toFlowable = toFlowable;
  }

  @Override
  protected final Object from(Publisher<Object> guarded) {
    return fromFlowable.apply(Flowable.fromPublisher(FlowAdapters.toPublisher(guarded)));
  }

  @Override
  protected final void subscribe(Object work, Subscriber<Object> source, Subscriber<?> onBehalfOf) {
    toFlowable.apply(work).subscribe(FlowAdapters.toSubscriber(source));
  }

  /** Guards a {@link Single}. */
  public static final class Singles extends RxJavaType {
    public Singles() {
      super(Shape.SINGLE, Flowable::singleOrError, work -> ((Single<?>) work).toFlowable());
    }
  }

  /** Guards a {@link Maybe}. */
  public static final class Maybes extends RxJavaType {
    public Maybes() {
      super(Shape.SINGLE, Flowable::singleElement, work -> ((Maybe<?>) work).toFlowable());
    }
  }

  /** Guards a {@link Completable}. */
  public static final class Completables extends RxJavaType {
    public Completables() {
      super(Shape.SINGLE, Flowable::ignoreElements, work -> ((Completable) work).toFlowable());
    }
  }

  /** Guards a {@link Flowable}. */
  public static final class Flowables extends RxJavaType {
    public Flowables() {
      super(Shape.STREAM, guarded -> guarded, work -> (Flowable<?>) work);
    }
  }

  /** Guards a {@link Observable}. */
  public static final class Observables extends RxJavaType {
    public Observables() {
      super(
          Shape.PUSHED,
          Flowable::toObservable,
          work -> ((Observable<?>) work).toFlowable(BackpressureStrategy.BUFFER));
    }
  }
}
