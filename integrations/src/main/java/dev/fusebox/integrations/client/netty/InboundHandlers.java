package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.util.function.UnaryOperator;
import reactor.core.publisher.Flux;

/**
 * Hooks the method that yields what a connection receives, so that a fault can change a response's
 * body. A handler in the pipeline could not: an HTTP/2 stream's pipeline is gone once its last
 * frame has been read. The method is in Reactor Netty's core, so this names no class of HTTP.
 */
public final class InboundHandlers implements Handlers {
  /** What to make of each response's body. Each copy of the library has its own. */
  static final Attachments<Object, UnaryOperator<Flux<?>>> CHANGES = new Attachments<>();

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (response, args) -> {
      UnaryOperator<Flux<?>> change = CHANGES.size() == 0 ? null : CHANGES.get(response);
      return change == null
          ? null
          : (returned, thrown) ->
              returned instanceof Flux<?> body ? Answer.returning(change.apply(body)) : null;
    };
  }
}
