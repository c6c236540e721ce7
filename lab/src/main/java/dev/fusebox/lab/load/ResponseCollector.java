package dev.fusebox.lab.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.jspecify.annotations.Nullable;

/** Collects one response and hands it to the listener as a {@link LoadResult}. */
final class ResponseCollector implements Response.ContentListener, Response.CompleteListener {
  private final LoadRequest request;
  private final long index;
  private final int url;
  private final long due;
  private final long lag;
  private final Load.Listener listener;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream(0);

  ResponseCollector(
      LoadRequest request, long index, int url, long due, long lag, Load.Listener listener) {
    this.request = request;
    this.index = index;
    this.url = url;
    this.due = due;
    this.lag = lag;
    this.listener = listener;
  }

  @Override
  public void onContent(Response response, ByteBuffer content) {
    byte[] kept = new byte[Math.min(content.remaining(), LoadResult.MAX_BODY - body.size())];
    content.get(kept);
    body.writeBytes(kept);
  }

  @Override
  public void onComplete(Result result) {
    // A server may refuse and close before the request's body is written: that is still an answer.
    if (result.getResponseFailure() != null) {
      fail(result.getResponseFailure());
    } else {
      Response response = result.getResponse();
      finish(response.getStatus(), response.getHeaders()::get, null);
    }
  }

  void fail(Throwable cause) {
    finish(0, name -> null, TransportFailure.of(cause));
  }

  private void finish(
      int status, Function<String, @Nullable String> headers, @Nullable TransportFailure failure) {
    long latency = System.nanoTime() - due;
    listener.answered(
        new LoadResult(
            request, index, url, latency, lag, status, headers, body.toString(UTF_8), failure));
  }
}
