package dev.fusebox.integrations.client.apache4;

import dev.fusebox.integrations.client.ResponseHead;
import org.apache.http.Header;
import org.apache.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** Reads what guards need of this client's responses. */
final class Apache4Heads {
  private Apache4Heads() {}

  static ResponseHead of(@Nullable HttpResponse response) {
    return response == null
        ? ResponseHead.of(0)
        : ResponseHead.of(
            response.getStatusLine().getStatusCode(),
            name -> {
              Header header = response.getFirstHeader(name);
              return header == null ? null : header.getValue();
            });
  }
}
