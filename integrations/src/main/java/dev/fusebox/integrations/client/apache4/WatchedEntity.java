package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BlockingBody;
import dev.fusebox.integrations.client.body.BodyHead;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.http.ConnectionClosedException;
import org.apache.http.Header;
import org.apache.http.HttpConnection;
import org.apache.http.HttpResponse;
import org.apache.http.entity.HttpEntityWrapper;
import org.jspecify.annotations.Nullable;

/**
 * The blocking client's body, under its call's fault and timeout. It lies beneath the proxy that
 * gives the connection back at the body's end, and closes the connection after an exception.
 */
final class WatchedEntity extends HttpEntityWrapper {
  private final InputStream content;

  WatchedEntity(ClientCall call, BodyHead head, HttpResponse response, HttpConnection connection)
      throws IOException {
    super(response.getEntity());
    content =
        new BlockingBody(call, head, response.getEntity().getContent()) {
          @Override
          protected boolean isAborted() {
            return !connection.isOpen();
          }

          @Override
          protected @Nullable IOException brokenOff(long given) {
            return cutShort(head, given);
          }

          @Override
          protected boolean drainsOnClose() {
            return !head.endsWithConnection();
          }
        };
  }

  static BodyHead head(String method, HttpResponse response) {
    return BodyHead.of(
        method,
        response.getStatusLine().getStatusCode(),
        name -> {
          Header header = response.getFirstHeader(name);
          return header == null ? null : header.getValue();
        });
  }

  /** What either client throws when a body ends after so many bytes; null if it cannot tell. */
  static @Nullable IOException cutShort(BodyHead head, long given) {
    return head.endsWithConnection()
        ? null
        : new ConnectionClosedException(head.prematureEnd(given));
  }

  @Override
  public InputStream getContent() {
    return content;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    try (content) {
      content.transferTo(out);
    }
  }
}
