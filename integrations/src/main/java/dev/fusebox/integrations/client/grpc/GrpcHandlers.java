package dev.fusebox.integrations.client.grpc;

import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.MethodDescriptor;

/** Wraps each call that a channel makes, after its interceptors have had their turn. */
public final class GrpcHandlers implements Handlers {
  private final ClientCalls calls;
  private final Attachments<MethodDescriptor<?, ?>, Target> targets = new Attachments<>();

  public GrpcHandlers(ClientCalls calls) {
    this.calls = calls;
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) ->
        (returned, thrown) ->
            returned instanceof ClientCall<?, ?> real
                ? Answer.returning(
                    wrap(real, (MethodDescriptor<?, ?>) args[0], (CallOptions) args[1]))
                : null;
  }

  private <Q, R> ClientCall<Q, R> wrap(
      ClientCall<Q, R> real, MethodDescriptor<?, ?> method, CallOptions options) {
    Target target = target(method);
    ObservedCall<Q, R> observed =
        new ObservedCall<>(real, target, options, method.getType(), calls);
    return calls.isGuarded(target) ? new AdmittingCall<>(observed, target, calls) : observed;
  }

  private Target target(MethodDescriptor<?, ?> method) {
    Target known = targets.get(method);
    return known != null
        ? known
        : targets.attach(method, calls.target("grpc:" + method.getFullMethodName()));
  }
}
