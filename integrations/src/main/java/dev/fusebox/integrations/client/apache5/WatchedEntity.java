package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.body.BlockingBody;
import dev.fusebox.integrations.client.body.BodyHead;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hc.client5.http.classic.ExecRuntime;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.jspecify.annotations.Nullable;

/**
 * The blocking client's body, under its call's fault and timeout. It lies beneath the proxy that
 * gives the connection back at the body's end, and closes the connection after an exception.
 */
final class WatchedEntity extends HttpEntityWrapper {
  private final InputStream content;

  WatchedEntity(ClientCall call, BodyHead head, HttpEntity entity, ExecRuntime connection)
      throws IOException {
    super(entity);
    content =
        new BlockingBody(call, head, entity.getContent()) {
          @Override
          protected boolean isAborted() {
            return !connection.isEndpointConnected();
          }

          @Override
          protected @Nullable IOException brokenOff(long given) {
            return Apache5Calls.cutShort(head, given);
          }

          @Override
          protected boolean drainsOnClose() {
            return !head.endsWithConnection();
          }
        };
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

  @Override
  public void close() throws IOException {
    content.close();
  }
}
