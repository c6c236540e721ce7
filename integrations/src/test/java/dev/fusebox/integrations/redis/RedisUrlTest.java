package dev.fusebox.integrations.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          redis://cache                                | redis://cache:6379                 |     |
          ' REDISS://me:s%40cret@cache:1/3 '           | rediss://cache:1/3                 | me  | s@cret
          redis://secret@cache/                        | redis://cache:6379                 |     | secret
          redis://:a+b@c/d?e@[::1]:7000                | redis://[::1]:7000                 |     | a+b@c/d?e
          redis-cluster://a:1,b_2:2;c                  | redis://a:1,b_2:2,c:6379           |     |
          redis-sentinel://:pw@a,b/1#main              | redis-sentinel://a:26379,b:26379/1?master=main | | pw
          rediss+sentinel://a?sentinelMasterId=main    | rediss-sentinel://a:26379?master=main |  |
          """)
  void readsTheFormsThatClientsUse(String text, String shown, String user, String password) {
    RedisUrl url = new RedisUrl(text);
    assertThat(url).hasToString(shown);
    assertThat(url.user).isEqualTo(user);
    assertThat(url.password).isEqualTo(password);
    assertThat(url.deadlineNanos).isEqualTo(50_000_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hunter2@cache:6379                                   | write it like
          http://:hunter2@cache                                | write it like
          redis://me:hunter2                                   | host:port
          redis://:hunter2@cache:99999                         | host:port
          redis://:hunter2%@cache                              | %25
          redis://cache?hunter2                                | name=value
          redis://cache?password=hunter2                       | unknown option
          redis://cache?deadline=hunter2                       | deadline must be
          redis://cache?deadline=0                             | deadline must be
          redis-sentinel://:hunter2@cache                      | master=NAME
          redis-sentinel://a?sentinelPassword=my@hunter2#main  | %40
          """)
  void aMistakeIsExplainedWithoutQuotingThePassword(String text, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new RedisUrl(text))
        .withMessageContaining(advice)
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }
}
