package dev.fusebox.agent.client.grpc;

import dev.fusebox.agent.client.ClientCalls;
import dev.fusebox.agent.hook.Answer;
import dev.fusebox.agent.hook.Handler;
import dev.fusebox.agent.hook.Handlers;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.MethodDescriptor;

/** Wraps each call that a channel makes, after its interceptors have had their turn. */
public final class GrpcHandlers implements Handlers {
  private final ClientCalls calls;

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
                        real, (MethodDescriptor<?, ?>) args[0], (CallOptions) args[1], calls))
                : null;
  }
}
