package dev.fusebox.integrations.foreign.resilience4j;

import dev.fusebox.control.TargetKind;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.integrations.edge.RequestReference;
import dev.fusebox.integrations.foreign.ForeignTarget;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.util.context.Context;

/** Credits a guard with the calls that the publisher behind its Reactor operator makes. */
public final class OperatorHandlers implements Handlers {
  private final ForeignTargets targets;
  private final Internals internals;

  public OperatorHandlers(ForeignTargets targets, Internals internals) {
    this.targets = targets;
    this.internals = internals;
  }

  /** An application may lack the jars of the other guards, so none of their types is named. */
  @Override
  public Handler handler(String field, Class<?> hooked) throws ReflectiveOperationException {
    VarHandle guard = internals.field(hooked, field);
    MethodHandle name =
        internals
            .lookupIn(hooked)
            .findVirtual(guard.varType(), "getName", MethodType.methodType(String.class));
    return (self, args) -> {
      ForeignTarget target =
          targets.target(TargetKind.RESILIENCE4J, (String) name.invoke(guard.get(self)));
      return target.mayBeSampled() ? subscribe(target, args) : null;
    };
  }

  private static @Nullable Exit subscribe(ForeignTarget target, Object[] args) {
    @SuppressWarnings("unchecked") // It gets only what the operator would have sent it.
    CoreSubscriber<Object> subscriber = (CoreSubscriber<Object>) args[0];
    RequestContext outside =
        subscriber
            .currentContext()
            .getOrEmpty(RequestReference.KEY)
            .map(RequestReference::read)
            .orElseGet(RequestContext::capture);
    RequestContext inside;
    try (Scope unusedOutside = outside.enter();
        Scope sampled = SampledCall.enter(target.sample())) {
      if (sampled == null) {
        return null;
      }
      inside = RequestContext.capture();
    }
    args[0] = new Boundary(subscriber, inside, outside);
    return Exit.closing(inside.enter());
  }

  /** Names the guard's call to the pipeline before the operator, and hides it from the rest. */
  private record Boundary(
      CoreSubscriber<Object> actual, RequestContext inside, RequestContext outside)
      implements CoreSubscriber<Object> {
    @Override
    public Context currentContext() {
      return actual.currentContext().put(RequestReference.KEY, RequestReference.to(inside));
    }

    /** This stays inside the call, because the demand that it brings sets the work going. */
    @Override
    public void onSubscribe(Subscription subscription) {
      actual.onSubscribe(subscription);
    }

    @Override
    public void onNext(Object element) {
      signal(() -> actual.onNext(element));
    }

    @Override
    public void onError(Throwable thrown) {
      signal(() -> actual.onError(thrown));
    }

    @Override
    public void onComplete() {
      signal(actual::onComplete);
    }

    private void signal(Runnable signal) {
      try (Scope unused = outside.enter()) {
        signal.run();
      }
    }
  }
}
