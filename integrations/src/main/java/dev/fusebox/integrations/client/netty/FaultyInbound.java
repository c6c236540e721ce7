package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.client.body.BodyFault;
import dev.fusebox.integrations.client.body.BodyTimeout;
import dev.fusebox.integrations.client.body.FaultyRelay;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/** Reads a response's body, and passes it on cut or dripping, on the channel's event loop. */
final class FaultyInbound extends BaseSubscriber<Object> implements FaultyRelay.Receiver {
  private final FluxSink<Object> sink;
  private final FaultyRelay relay;
  private final @Nullable Supplier<Throwable> cutShort;

  /**
   * Prepares for one subscriber.
   *
   * @param cutShort makes the exception for a body that ends early; null if that looks whole
   */
  FaultyInbound(
      FluxSink<Object> sink,
      BodyFault fault,
      Channel channel,
      @Nullable Supplier<Throwable> cutShort) {
    this.sink = sink;
    this.cutShort = cutShort;
    this.relay = new FaultyRelay(fault, this, channel.eventLoop());
  }

  void read(Flux<?> body, @Nullable BodyTimeout timeout) {
    if (timeout != null) {
      timeout.arm(() -> relay.fail(ResponseBodies.timedOut(timeout)));
    }
    sink.onRequest(count -> relay.wake());
    sink.onDispose(
        () -> {
          if (timeout != null) {
            timeout.disarm();
          }
          relay.cancel();
          // If the real body is still coming, this closes its connection or stream.
          dispose();
        });
    relay.start();
    body.subscribe(this);
  }

  @Override
  protected void hookOnSubscribe(Subscription subscription) {
    request(1);
  }

  @Override
  protected void hookOnNext(Object message) {
    if ((message instanceof ByteBufHolder holder ? holder.content() : message)
        instanceof ByteBuf bytes) {
      relay.offer(bytes.nioBuffer());
    }
    relay.whenRoom(() -> request(1));
  }

  @Override
  protected void hookOnComplete() {
    relay.end();
  }

  @Override
  protected void hookOnError(Throwable failure) {
    relay.fail(failure);
  }

  @Override
  public void take(ByteBuffer piece) {
    if (sink.requestedFromDownstream() > 0) {
      ByteBuf content = Unpooled.wrappedBuffer(piece.slice());
      piece.position(piece.limit());
      sink.next(new DefaultHttpContent(content));
    }
  }

  @Override
  public void ended() {
    sink.complete();
  }

  @Override
  public void brokenOff(long given) {
    if (cutShort == null) {
      sink.complete();
    } else {
      sink.error(cutShort.get());
    }
  }

  @Override
  public void bodyFailed(Throwable failure) {
    sink.error(failure);
  }
}
