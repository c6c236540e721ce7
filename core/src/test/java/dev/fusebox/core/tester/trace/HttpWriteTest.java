package dev.fusebox.core.tester.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.TracedCall;
import org.junit.jupiter.api.Test;

class HttpWriteTest {
  private static TracedCall.Write onTheWire(String headers, String body) {
    HttpWrite write = new HttpWrite("POST");
    Object plain = new Object();
    write.wrote(plain, UTF_8.encode("POST /a HTTP/1.1\r\n" + headers + "\r\n\r\n"));
    write.wrote(new Object(), UTF_8.encode("encrypted"));
    write.wrote(plain, UTF_8.encode(body));
    return write.summary(text -> text);
  }

  private static TracedCall.Write withBody(String body) {
    return onTheWire("Content-Length: " + body.length(), body);
  }

  @Test
  void aKeyIsAHeaderOrAFieldThatIsNamedForThat() {
    assertThat(onTheWire("X-Idempotency-Key:  k1", "").key()).isEqualTo("k1");
    assertThat(withBody("{\"a\": {\"request_id\" : 7}}").key()).isEqualTo("7");
    assertThat(withBody("a=1&dedupeKey=k2&b=2").key()).isEqualTo("k2");
    assertThat(onTheWire("X-Request-Id: 1", "").key()).isNull();
    assertThat(withBody("{\"order\": 7}").key()).isNull();
  }

  @Test
  void contentIgnoresTimesAndIdsButNotAmounts() {
    String first = withBody("{\"at\": \"2026-01-01T10:00:01.5Z\", \"cents\": 5}").content();
    assertThat(withBody("{\"at\": \"2026-01-01T10:00:02Z\", \"cents\": 5}").content())
        .isEqualTo(first);
    assertThat(withBody("{\"at\": \"2026-01-01T10:00:02Z\", \"cents\": -5}").content())
        .isNotEqualTo(first);
  }

  @Test
  void aBodyThatWasNotSeenWholeHasNoContent() {
    assertThat(onTheWire("Content-Length: 9", "{}").content()).isNull();
    assertThat(onTheWire("Transfer-Encoding: chunked", "2\r\n{}\r\n").content()).isNull();
    assertThat(onTheWire("Transfer-Encoding: chunked", "2\r\n{}\r\n0\r\n\r\n").content())
        .isNotNull();
    assertThat(onTheWire("Content-Encoding: gzip", "").content()).isNull();
    assertThat(withBody("x".repeat(70_000)).content()).isNull();
    assertThat(new HttpWrite("POST").summary(text -> text).content()).isNull();
  }
}
