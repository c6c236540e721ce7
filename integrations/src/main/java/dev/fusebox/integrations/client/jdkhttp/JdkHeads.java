package dev.fusebox.integrations.client.jdkhttp;

import dev.fusebox.integrations.client.ResponseHead;
import java.net.http.HttpHeaders;

/** Reads what guards need of this client's responses. */
final class JdkHeads {
  private JdkHeads() {}

  static ResponseHead of(int status, HttpHeaders headers) {
    return ResponseHead.of(status, name -> headers.firstValue(name).orElse(null));
  }
}
