package dev.fusebox.integrations.client.okhttp;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BlockingBody;
import dev.fusebox.integrations.client.body.BodyHead;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import okhttp3.Call;
import okhttp3.Response;
import okhttp3.internal.http2.ErrorCode;
import okhttp3.internal.http2.StreamResetException;
import okio.Buffer;
import okio.Okio;
import okio.Source;
import okio.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * A body under its call's fault and timeout. It lies beneath OkHttp's exchange, so {@code
 * callTimeout} goes on running, and a failure keeps the connection from being used again.
 */
final class WatchedSource implements Source {
  private final Timeout timeout;
  private final Source body;

  WatchedSource(ClientCall call, Call okHttpCall, Response response, Source source) {
    BodyHead head = BodyHead.of(response.request().method(), response.code(), response::header);
    boolean http2 = call.isMultiplexed();
    this.timeout = source.timeout();
    this.body =
        Okio.source(
            new BlockingBody(call, head, Okio.buffer(source).inputStream()) {
              @Override
              protected boolean isAborted() {
                return okHttpCall.isCanceled()
                    || Thread.currentThread().isInterrupted()
                    || (timeout.hasDeadline()
                        && timeout.deadlineNanoTime() - System.nanoTime() <= 0);
              }

              @Override
              protected @Nullable IOException brokenOff(long given) {
                if (http2) {
                  return new StreamResetException(ErrorCode.INTERNAL_ERROR);
                }
                if (head.endsWithConnection()) {
                  return null;
                }
                return head.chunked()
                    ? new EOFException()
                    : new ProtocolException("unexpected end of stream");
              }

              /** The exchange gives the connection up, but leaves an HTTP/2 stream open. */
              @Override
              protected void dropConnection() throws IOException {
                if (http2) {
                  source.close();
                }
              }
            });
  }

  @Override
  public long read(Buffer into, long count) throws IOException {
    return body.read(into, count);
  }

  @Override
  public Timeout timeout() {
    return timeout;
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
