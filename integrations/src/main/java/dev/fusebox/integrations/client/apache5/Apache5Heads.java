package dev.fusebox.integrations.client.apache5;

import dev.fusebox.integrations.client.ResponseHead;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpResponse;

/** Reads what guards need of this client's responses. */
final class Apache5Heads {
  private Apache5Heads() {}

  static ResponseHead of(HttpResponse response) {
    return ResponseHead.of(
        response.getCode(),
        name -> {
          Header header = response.getFirstHeader(name);
          return header == null ? null : header.getValue();
        });
  }
}
