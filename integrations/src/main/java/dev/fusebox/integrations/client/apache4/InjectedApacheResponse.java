package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.InjectedReply;
import org.apache.http.HttpVersion;
import org.apache.http.client.methods.CloseableHttpResponse;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.message.BasicHttpResponse;

/** An injected reply, as Apache's clients give it to the application. */
final class InjectedApacheResponse extends BasicHttpResponse implements CloseableHttpResponse {
  InjectedApacheResponse(InjectedReply reply) {
    super(HttpVersion.HTTP_1_1, reply.status(), reply.reason());
    reply.headers().forEach(this::addHeader);
    ByteArrayEntity entity = new ByteArrayEntity(reply.body());
    entity.setContentType(reply.contentType());
    setEntity(entity);
  }

  /** There is no connection to give back. */
  @Override
  public void close() {}
}
