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
                    new ObservedCall<>(
                        real,
                        target((MethodDescriptor<?, ?>) args[0]),
                        (CallOptions) args[1],
                        ((MethodDescriptor<?, ?>) args[0]).getType().clientSendsOneMessage(),
                        calls))
                : null;
  }

  private Target target(MethodDescriptor<?, ?> method) {
    Target known = targets.get(method);
    return known != null
        ? known
        : targets.attach(method, calls.target("grpc:" + method.getFullMethodName()));
  }
}
