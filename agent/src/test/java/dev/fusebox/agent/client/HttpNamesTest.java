package dev.fusebox.agent.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpNamesTest {
  private final HttpNames names = new HttpNames();

  @ParameterizedTest
  @CsvSource({
    "'', /",
    "/, /",
    "?token=secret, /",
    "/points/42?token=secret#top, /points/*",
    "/points/, /points/",
    "/v1/users/u7/orders, /v1/users/*/orders",
    "/v1beta2/oauth2/token, /v1beta2/oauth2/token",
    "/v12345678, /*",
    "/orders/123e4567-e89b-12d3-a456-426614174000/items, /orders/*/items",
    "/users/ann@example.com, /users/*",
    "/users/J%C3%BCrgen, /users/*",
    "/cart;jsessionid=ABC/items, /cart/items",
    "/hook/abcdefghijklmnopqrstuvwxyzABCDEFGHIJ, /hook/*",
    "/a/b/c/d/e/f/g/h/i/j/k, /a/b/c/d/e/f/g/h/*"
  })
  void idsAndSecretsStayOutOfAName(String path, String expected) {
    assertThat(names.name("Points.Internal", 8080, path))
        .isEqualTo("http:points.internal:8080" + expected);
  }

  @Test
  void anIpv6AddressIsInBracketsOnce() {
    assertThat(names.name("::1", 80, "/")).isEqualTo("http:[::1]:80/");
    assertThat(names.name("[::1]", 80, "/")).isEqualTo("http:[::1]:80/");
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
      seen.add(names.name("h", 1, "/users/" + word + "/cart"));
    }

    assertThat(seen).hasSize(HttpNames.MAX_SIBLINGS + 1).contains("http:h:1/users/*/cart");
  }
}
