package dev.fusebox.lab.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.CyclicTimeouts;
import org.jspecify.annotations.Nullable;

/** One sending of a request. It ends once, with a response or with a failure. */
public final class Exchange implements CyclicTimeouts.Expirable {
  /** Hears how an exchange ended, on the client's threads. It must not block. */
  public interface Listener {
    void answered(int status, Function<String, @Nullable String> headers, String body);

    void failed(Throwable cause);
  }

  final Request request;
  final long start = System.nanoTime();
  final HttpFields.Mutable responseHeaders = HttpFields.build(8);

  private final Listener listener;
  private final long expiry;
  private final int maxBody;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);
  private final AtomicBoolean ended = new AtomicBoolean();

  /** Null while it waits for one. Guarded by the pool's lock. */
  @Nullable Connection connection;

  /**
   * Starts the timeout.
   *
   * @param maxBody how many bytes of the response's body to keep; the rest is read and dropped
   */
  public Exchange(Request request, Duration timeout, int maxBody, Listener listener) {
    this.request = request;
    this.expiry = start + timeout.toNanos();
    this.maxBody = maxBody;
    this.listener = listener;
  }

  @Override
  public long getExpireNanoTime() {
    return expiry;
  }

  void addContent(ByteBuffer content) {
    byte[] kept = new byte[Math.min(content.remaining(), maxBody - body.size())];
    content.get(kept);
    body.writeBytes(kept);
  }

  void answer(int status) {
    if (ended.compareAndSet(false, true)) {
      listener.answered(status, responseHeaders::get, body.toString(UTF_8));
    }
  }

  void fail(Throwable cause) {
    if (ended.compareAndSet(false, true)) {
      listener.failed(cause);
    }
  }
}
