package dev.fusebox.integrations.client.netty;

import dev.fusebox.integrations.client.ResponseHead;
import reactor.netty.Connection;
import reactor.netty.http.client.HttpClientResponse;

/** Reads what guards need of this client's responses. */
final class NettyHeads {
  private NettyHeads() {}

  static ResponseHead of(Connection connection) {
    return connection instanceof HttpClientResponse response
        ? ResponseHead.of(response.status().code(), name -> response.responseHeaders().get(name))
        : ResponseHead.of(0);
  }
}
