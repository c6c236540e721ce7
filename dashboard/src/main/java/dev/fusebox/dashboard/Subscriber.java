package dev.fusebox.dashboard;

import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One open stream. Writing never blocks and nothing is queued: a reader that has not taken the last
 * frame misses this one, and gets a full one when it is ready. Jetty's idle timeout drops a reader
 * that never is.
 */
final class Subscriber implements WriteListener {
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final ServletOutputStream out;
  private final Runnable onReady;
  private boolean started;
  private boolean inStep;
  private boolean unflushed;
  private boolean behind;

  /** {@code onReady} runs once, when it can take its first frame. */
  Subscriber(ServletOutputStream out, Runnable onReady) {
    this.out = out;
    this.onReady = onReady;
  }

  /**
   * Begins to listen, once the request is asynchronous. The result completes when the stream ends.
   */
  CompletableFuture<Void> start() {
    out.setWriteListener(this);
    return ended;
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  /** Whether it missed the last frame because it had not taken the one before. */
  synchronized boolean isBehind() {
    return behind;
  }

  void end() {
    ended.complete(null);
  }

  synchronized void offer(Supplier<byte[]> change, Supplier<byte[]> full) {
    try {
      behind = started && !out.isReady();
      if (!started || behind) {
        inStep = false;
        return;
      }
      out.write(inStep ? change.get() : full.get());
      inStep = true;
      unflushed = true;
      flush();
    } catch (IOException | IllegalStateException gone) {
      end();
    }
  }

  @Override
  public synchronized void onWritePossible() throws IOException {
    if (!started) {
      started = true;
      onReady.run();
    }
    flush();
  }

  @Override
  public void onError(Throwable gone) {
    end();
  }

  private void flush() throws IOException {
    if (unflushed && out.isReady()) {
      unflushed = false;
      out.flush();
    }
  }
}
