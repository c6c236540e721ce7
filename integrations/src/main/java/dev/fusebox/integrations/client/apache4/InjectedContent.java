package dev.fusebox.integrations.client.apache4;

import java.nio.ByteBuffer;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;

/** The body of an injected reply, for an asynchronous consumer. It has no connection to control. */
final class InjectedContent implements ContentDecoder, IOControl {
  private final ByteBuffer body;

  InjectedContent(byte[] body) {
    this.body = ByteBuffer.wrap(body);
  }

  int remaining() {
    return body.remaining();
  }

  @Override
  public int read(ByteBuffer into) {
    if (isCompleted()) {
      return -1;
    }
    int length = Math.min(into.remaining(), body.remaining());
    into.put(body.slice().limit(length));
    body.position(body.position() + length);
    return length;
  }

  @Override
  public boolean isCompleted() {
    return !body.hasRemaining();
  }

  @Override
  public void requestInput() {}

  @Override
  public void suspendInput() {}

  @Override
  public void requestOutput() {}

  @Override
  public void suspendOutput() {}

  @Override
  public void shutdown() {}
}
