package dev.fusebox.lab.load;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What came of one request.
 *
 * @param index its place in the run of load, from zero
 * @param url which of the request's URLs it went to
 * @param latencyNanos from the time that it was due to the end of its response
 * @param lagNanos the part of the latency that the generator itself caused
 * @param status the HTTP status, or 0 if there was no response
 * @param headers gives a response header's value by its name, or null
 * @param body the start of the response's body, up to {@link #MAX_BODY} bytes
 * @param failure why there was no response
 */
public record LoadResult(
    LoadRequest request,
    long index,
    int url,
    long latencyNanos,
    long lagNanos,
    int status,
    Function<String, @Nullable String> headers,
    String body,
    @Nullable TransportFailure failure) {

  /** How much of a body is kept. The rest is read and dropped. */
  public static final int MAX_BODY = 64 * 1024;

  /** The value of a response header, or null. */
  public @Nullable String header(String name) {
    return headers.apply(name);
  }
}
