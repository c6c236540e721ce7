package dev.fusebox.integrations.client.netty;

import static java.lang.invoke.MethodType.methodType;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyHead;
import dev.fusebox.integrations.client.body.BodyTimeout;
import dev.fusebox.integrations.hook.Internals;
import io.netty.channel.Channel;
import io.netty.handler.timeout.ReadTimeoutException;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.netty.Connection;
import reactor.netty.channel.ChannelOperations;
import reactor.netty.http.client.HttpClientResponse;
import reactor.netty.http.client.PrematureCloseException;

/** Puts a call's fault and timeout on the body of a response whose head has come. */
final class ResponseBodies {
  /** How long a fault waits for the application to ask for the body. */
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final MethodHandle newPrematureClose;

  ResponseBodies(Internals internals) throws ReflectiveOperationException {
    newPrematureClose =
        internals
            .lookupIn(PrematureCloseException.class)
            .findConstructor(PrematureCloseException.class, methodType(void.class, String.class));
  }

  void watch(ClientCall call, Connection connection, HttpClientResponse response) {
    BodyHead head =
        BodyHead.of(
            response.method().name(),
            response.status().code(),
            name -> response.responseHeaders().get(name));
    BodyTimeout timeout = BodyTimeout.of(call, head);
    BodyFault fault = BodyFault.of(call, head);
    if (fault != null) {
      breakBody(call, connection, head, fault, timeout);
    } else if (timeout != null) {
      limit(connection, timeout);
    }
  }

  private void breakBody(
      ClientCall call,
      Connection connection,
      BodyHead head,
      BodyFault fault,
      @Nullable BodyTimeout timeout) {
    Channel channel = connection.channel();
    boolean noticed = channel.parent() != null || !head.endsWithConnection();
    InboundHandlers.CHANGES.put(
        connection,
        body ->
            Flux.create(
                sink ->
                    new FaultyInbound(sink, fault, channel, noticed ? this::prematureClose : null)
                        .read(body, timeout)));
    // The change leads to the request that is being served, which may lead back to its key.
    var unused =
        call.timer().after(PATIENCE_NANOS, () -> InboundHandlers.CHANGES.remove(connection));
  }

  private Throwable prematureClose() {
    try {
      return (Throwable) newPrematureClose.invoke("Connection prematurely closed DURING response");
    } catch (Throwable e) {
      return e;
    }
  }

  /** Does what the client's own timeout would, unless the channel has moved on to other work. */
  private static void limit(Connection connection, BodyTimeout timeout) {
    Channel channel = connection.channel();
    timeout.arm(
        () ->
            channel
                .eventLoop()
                .execute(
                    () -> {
                      if (channel.isActive() && ChannelOperations.get(channel) == connection) {
                        channel.pipeline().fireExceptionCaught(timedOut(timeout));
                        var unused = channel.close();
                      }
                    }));
    var unused =
        connection.onTerminate().subscribe(null, failed -> timeout.disarm(), timeout::disarm);
  }

  static Throwable timedOut(BodyTimeout timeout) {
    return timeout.exception(message -> new ReadTimeoutException());
  }
}
