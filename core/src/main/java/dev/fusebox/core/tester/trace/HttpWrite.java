package dev.fusebox.core.tester.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.control.TracedCall;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of one HTTP write, kept to find its idempotency key. Only digests leave this object. A
 * hook gives it either the parts of the request or, for HTTP/1, the bytes that go on the wire.
 */
public final class HttpWrite {
  private static final int MAX_BYTES = 64 * 1024;

  /** {@code X-Request-Id} is left out: as a header it is for logs, and no server acts on it. */
  private static final String KEY_NAMES =
      "[\\w-]{0,30}(?:idempoten|dedup)[\\w-]{0,30}|(?:paypal|repeatability)-request-id"
          + "|client[_-]?(?:request[_-]?)?token";

  private static final Pattern KEY_HEADER = Pattern.compile(KEY_NAMES, Pattern.CASE_INSENSITIVE);

  /** A field of JSON, of a form or of XML. */
  private static final Pattern KEY_FIELD =
      Pattern.compile(
          "(?<![\\w-])(?:"
              + KEY_NAMES
              + "|(?:client[_-]?)?request[_-]?id)\"?\\s{0,9}[:=>]\\s{0,9}\"?([^\"&,<}\\s]+)",
          Pattern.CASE_INSENSITIVE);

  /** Times and long ids, which a retry may make anew. */
  private static final Pattern VOLATILE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]+|[\\p{XDigit}-]{10,}");

  private final String method;
  private final StringBuilder text = new StringBuilder();
  private @Nullable String headerKey;
  private @Nullable Object wire;
  private boolean bodyEnded;
  private boolean unreadable;
  private volatile boolean closed;

  HttpWrite(String method) {
    this.method = method;
  }

  synchronized void header(String name, String value) {
    if (headerKey == null && KEY_HEADER.matcher(name).matches()) {
      headerKey = value.strip();
    }
    unreadable |= name.equalsIgnoreCase("Content-Encoding");
  }

  /** Takes a part of the body, and leaves the buffer as it is. */
  public synchronized void body(ByteBuffer part) {
    if (part.remaining() > MAX_BYTES - text.length()) {
      unreadable = true;
    }
    ByteBuffer kept = part.slice();
    kept.limit(Math.min(kept.limit(), MAX_BYTES - text.length()));
    text.append(ISO_8859_1.decode(kept));
  }

  public synchronized void bodyEnded() {
    bodyEnded = true;
  }

  /**
   * Takes bytes that were written to a stream. Only the stream on which the request line appears
   * counts, since the one beneath it may carry the same bytes encrypted.
   */
  public synchronized void wrote(Object stream, ByteBuffer bytes) {
    ByteBuffer start = ISO_8859_1.encode(method + " ");
    if (wire == null && bytes.slice().mismatch(start) == start.remaining()) {
      wire = stream;
    }
    if (stream == wire && !closed) {
      body(bytes);
    }
  }

  /** Whether the call has ended, so that its connection's next bytes are another's. */
  public boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
  }

  synchronized TracedCall.Write summary(Function<String, String> digest) {
    String body = text.toString();
    boolean whole = bodyEnded;
    int headEnd = wire == null ? -1 : body.indexOf("\r\n\r\n");
    if (headEnd >= 0) {
      String head = body.substring(0, headEnd);
      body = body.substring(headEnd + 4);
      whole = readHead(head, body);
    }
    Matcher field = KEY_FIELD.matcher(body);
    String key = headerKey != null ? headerKey : field.find() ? field.group(1) : null;
    String steady = VOLATILE.matcher(field.replaceAll("")).replaceAll("");
    return new TracedCall.Write(
        key == null ? null : digest.apply(key), whole && !unreadable ? digest.apply(steady) : null);
  }

  /** Reads the headers, and says whether the body is as long as they announce. */
  private boolean readHead(String head, String body) {
    boolean whole = true;
    for (String line : head.lines().skip(1).toList()) {
      String[] sides = line.split(":", 2);
      if (sides.length == 2) {
        header(sides[0], sides[1]);
        if (sides[0].equalsIgnoreCase("Content-Length")) {
          whole = sides[1].strip().equals(Integer.toString(body.length()));
        } else if (sides[0].equalsIgnoreCase("Transfer-Encoding")) {
          whole = body.endsWith("0\r\n\r\n");
        }
      }
    }
    return whole;
  }
}
