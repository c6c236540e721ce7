package dev.fusebox.integrations.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.core.fault.Faults;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.target.Targets;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpNamesTest {
  private final HttpNames names =
      new HttpNames(new Targets(() -> 0, new Faults(() -> 0, new EventLog())));

  private String name(String host, int port, String uri) {
    return names.target(host, port, uri).name();
  }

  @ParameterizedTest
  @CsvSource({
    "'', /",
    "/, /",
    "?token=secret, /",
    "/points/42?token=secret#top, /points/*",
    "/points/, /points/",
    "https://ann:secret@h:1/points/7?next=/a, /points/*",
    "http://h?next=/a, /",
    "/go?to=http://h/a, /go",
    "/cart#secret, /*",
    "/v1/users/u7/orders, /v1/users/*/orders",
    "/v1beta2/oauth2/token, /v1beta2/oauth2/token",
    "/v12345678, /*",
    "/orders/123e4567-e89b-12d3-a456-426614174000/items, /orders/*/items",
    "/users/ann@example.com, /users/*",
    "/users/J%C3%BCrgen, /users/*",
    "/cart;jsessionid=ABC/items, /cart/items",
    "/hook/abcdefghijklmnopqrstuvwxyzABCDEFGHIJ?a=/b, /hook/*",
    "/abcdefghijklmnopqrstuvwxyzABCDEFGHIJ/next, /*/next",
    "/a/b/c/d/e/f/g/h/i/j/k, /a/b/c/d/e/f/g/h/*"
  })
  void idsAndSecretsStayOutOfAName(String path, String expected) {
    assertThat(name("Points.Internal", 8080, path))
        .isEqualTo("http:points.internal:8080" + expected);
  }

  @Test
  void anIpv6AddressIsInBracketsOnce() {
    assertThat(name("::1", 80, "/")).isEqualTo("http:[::1]:80/");
    assertThat(name("[::1]", 80, "/")).isEqualTo("http:[::1]:80/");
  }

  @Test
  void wordsCollapseOnceTooManyHaveComeInOnePlace() {
    Set<String> seen = new HashSet<>();
    for (int user = 0; user < 10_000; user++) {
      String word =
          Integer.toString(user, 26)
              .chars()
              .collect(
                  StringBuilder::new,
                  (text, c) -> text.append((char) ('a' + Character.digit(c, 26))),
                  StringBuilder::append)
              .toString();
      seen.add(name("h", 1, "/users/" + word + "/cart"));
    }

    assertThat(seen).hasSize(PathTree.MAX_SIBLINGS + 1).contains("http:h:1/users/*/cart");
  }

  @ParameterizedTest
  @CsvSource({"'', /", "/a/7?b, /a/7", "http://h:1/a/7, /a/7", "http://h?next=/a, /"})
  void aFaultSeesThePathAlone(String uri, String path) {
    assertThat(PathTree.path(uri)).isEqualTo(path);
  }
}
