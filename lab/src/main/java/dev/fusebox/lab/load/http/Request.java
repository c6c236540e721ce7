package dev.fusebox.lab.load.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpGenerator;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.util.BufferUtil;

/** A request as it goes on the wire. It may be sent any number of times. */
public final class Request {
  /** Room for the request line's fixed parts, and for the headers that Jetty adds. */
  private static final int HEAD_ROOM = 256;

  /** Where connections go. */
  record Origin(boolean secure, String host, int port) {}

  final Origin origin;
  final boolean isHead;
  final boolean keepsConnection;
  final byte[] bytes;

  /**
   * Encodes a request.
   *
   * @param headers of two whose names differ only in case, the later is sent
   */
  public Request(String method, URI address, Map<String, String> headers, byte[] body) {
    boolean secure = address.getScheme().equalsIgnoreCase("https");
    int usualPort = secure ? 443 : 80;
    int port = address.getPort() < 0 ? usualPort : address.getPort();
    origin = new Origin(secure, address.getHost().toLowerCase(Locale.ROOT), port);
    isHead = method.equalsIgnoreCase("HEAD");

    HttpFields.Mutable fields = HttpFields.build();
    fields.put(HttpHeader.HOST, address.getHost() + (port == usualPort ? "" : ":" + port));
    headers.forEach(fields::put);
    HttpGenerator generator = new HttpGenerator();
    HttpURI target = target(URI.create(address.toASCIIString()));
    var head = new MetaData.Request(method, target, HttpVersion.HTTP_1_1, fields, body.length);
    try {
      bytes = encode(generator, head, ByteBuffer.wrap(body));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    keepsConnection = generator.isPersistent();
  }

  /** The path and the query, exactly as they were written. */
  private static HttpURI target(URI address) {
    String path = address.getRawPath().isEmpty() ? "/" : address.getRawPath();
    return new HttpURI.Unsafe(null, null, -1, path, address.getRawQuery(), null);
  }

  private static byte[] encode(HttpGenerator generator, MetaData.Request request, ByteBuffer body)
      throws IOException {
    int headSize =
        HEAD_ROOM
            + request.getMethod().length()
            + request.getHttpURI().getPathQuery().length()
            + request.getHttpFields().asString().length();
    ByteBuffer head = BufferUtil.allocate(headSize);
    ByteBuffer chunk = BufferUtil.allocate(HEAD_ROOM);
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    while (true) {
      HttpGenerator.Result step = generator.generateRequest(request, head, chunk, body, true);
      switch (step) {
        case FLUSH -> {
          BufferUtil.writeTo(head, wire);
          BufferUtil.writeTo(chunk, wire);
          BufferUtil.writeTo(body, wire);
        }
        case CONTINUE -> {}
        case DONE, SHUTDOWN_OUT -> {
          return wire.toByteArray();
        }
        default -> throw new IOException("the request cannot be encoded: " + step);
      }
    }
  }
}
