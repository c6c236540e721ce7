package dev.fusebox.integrations.client.grpc;

import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps what a stub sends, in order, until {@link #release}. A cancel drops it. */
abstract class BufferingCall<Q, R> extends SimpleForwardingClientCall<Q, R> {
  private final List<Runnable> kept = new ArrayList<>();
  private volatile boolean released;

  BufferingCall(ClientCall<Q, R> real) {
    super(real);
  }

  @Override
  public void request(int messages) {
    onceReleased(() -> super.request(messages));
  }

  @Override
  public void sendMessage(Q message) {
    onceReleased(() -> super.sendMessage(message));
  }

  @Override
  public void setMessageCompression(boolean enabled) {
    onceReleased(() -> super.setMessageCompression(enabled));
  }

  @Override
  public void halfClose() {
    onceReleased(super::halfClose);
  }

  final synchronized void dropKept() {
    kept.clear();
  }

  final void onceReleased(Runnable step) {
    if (!released) {
      synchronized (this) {
        if (!released) {
          kept.add(step);
          return;
        }
      }
    }
    step.run();
  }

  /** Runs the steps outside the lock, since they may call a listener that adds more. */
  final void release() {
    try {
      for (Runnable step = next(); step != null; step = next()) {
        step.run();
      }
    } catch (RuntimeException e) {
      dropKept();
      released = true;
      delegate().cancel("The request could not be sent", e);
    }
  }

  private synchronized @Nullable Runnable next() {
    released = kept.isEmpty();
    return released ? null : kept.remove(0);
  }
}
