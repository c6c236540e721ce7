package dev.fusebox.integrations.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponseHeadTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          120                              | PT2M
          ' 0 '                            | PT0S
          99999999999999999999999          | P3650D
          Sun, 06 Nov 1994 08:49:37 GMT    | PT37S
          Sunday, 06-Nov-94 08:49:37 GMT   | PT37S
          Sun Nov  6 08:49:37 1994         | PT37S
          Sun, 06 Nov 1994 08:00:00 GMT    | PT0S
          Fri, 31 Dec 9999 23:59:59 GMT    | P3650D
          -1                               |
          soon                             |
          ''                               |
          """)
  void retryAfterIsSecondsOrADateByTheServersClock(String value, Duration wait) {
    var headers = Map.of("Retry-After", value, "Date", "Sun, 06 Nov 1994 08:49:00 GMT");
    assertThat(ResponseHead.of(503, headers::get).retryAfter()).isEqualTo(wait);
  }

  @Test
  void aDateIsReadByOurClockIfTheServerGivesNone() {
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
    assertThat(ResponseHead.of(503, Map.of("Retry-After", date)::get).retryAfter())
        .isBetween(Duration.ofMinutes(55), Duration.ofHours(1));
  }

  @Test
  void ofTheClientErrorsOnlyA429WithTheHeaderInvitesARetry() {
    assertThat(ResponseHead.of(429, name -> "1").invitesRetry()).isTrue();
    assertThat(ResponseHead.of(429, name -> null).invitesRetry()).isFalse();
    assertThat(ResponseHead.of(403, name -> "1").invitesRetry()).isFalse();
    assertThat(ResponseHead.of(202, name -> "1").retryAfter()).isNull();
  }
}
