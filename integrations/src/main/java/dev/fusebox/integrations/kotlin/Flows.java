package dev.fusebox.integrations.kotlin;

import dev.fusebox.core.site.AsyncType;
import dev.fusebox.core.site.Caller;
import dev.fusebox.core.site.Caller.Listener;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.flow.FlowCollector;
import org.jspecify.annotations.Nullable;

/**
 * Guards each collection of a {@link Flow}, in the collector's own coroutine. The first element is
 * the call's result. Its {@code emit} stays suspended until the guards have taken it, so that the
 * collector never runs under the call's time limit; later elements go straight through.
 */
@SuppressWarnings("NullAway") // Elements and results may be null.
public final class Flows implements AsyncType {
  @Override
  public Object wrap(Consumer<Caller> launch) {
    return (Flow<Object>)
        (collector, continuation) -> new Collecting(collector, continuation).await(launch);
  }

  private static final class Collecting extends CoroutineCaller {
    final FlowCollector<Object> collector;

    Collecting(FlowCollector<Object> collector, Continuation<?> continuation) {
      super(continuation);
      this.collector = collector;
    }

    @Override
    @SuppressWarnings("unchecked") // The source takes any element, and a frame any result.
    Runnable start(@Nullable Object returned, Listener listener) {
      Source source = new Source(this, listener);
      Runnable collect =
          () ->
              source.start(
                  frame ->
                      returned == null
                          ? Unit.INSTANCE
                          : ((Flow<Object>) returned)
                              .collect(source, (Continuation<Object>) frame));
      if (isAway()) {
        // A bulkhead's pool has made the flow, which must still be collected where its collector
        // is.
        resume(collect);
      } else {
        collect.run();
      }
      return source::stop;
    }

    @Override
    protected void answer(@Nullable Object value, @Nullable Throwable failure) {
      if (value instanceof Source source) {
        source.flow();
      } else {
        finish(Unit.INSTANCE, failure);
      }
    }
  }

  /** Collects the flow of one attempt, or of a fallback. */
  private static final class Source extends Attempt implements FlowCollector<Object> {
    private final Collecting caller;
    private final Listener listener;

    /** The first {@code emit}, while it is suspended. */
    private final AtomicReference<@Nullable Frame> held = new AtomicReference<>();

    private boolean flowing;

    Source(Collecting caller, Listener listener) {
      super(caller.continuation, listener.isTimed());
      this.caller = caller;
      this.listener = listener;
    }

    @Override
    public Object emit(Object element, Continuation<? super Unit> emitter) {
      if (flowing) {
        return caller.collector.emit(element, emitter);
      }
      leaveRequest();
      held.set(
          new Frame(emitter) {
            @Override
            Object resumed(@Nullable Object value, @Nullable Throwable failure) {
              return failure == null
                  ? caller.collector.emit(element, new Frame(emitter))
                  : super.resumed(null, failure);
            }
          });
      if (isStopped()) {
        refuseFirst();
      } else {
        listener.result(this, null);
      }
      return Frame.SUSPENDED;
    }

    /** The guards have chosen this flow. */
    void flow() {
      flowing = true;
      held.getAndSet(null).dispatch(Unit.INSTANCE);
    }

    @Override
    void stop() {
      super.stop();
      refuseFirst();
    }

    private void refuseFirst() {
      Frame first = held.getAndSet(null);
      if (first != null) {
        first.dispatch(Frame.result(null, new CancellationException("the call has timed out")));
      }
    }

    @Override
    void ended(@Nullable Object value, @Nullable Throwable failure) {
      if (flowing) {
        listener.ended();
        caller.finish(Unit.INSTANCE, failure);
      } else {
        listener.finished(null, failure);
      }
    }
  }
}
