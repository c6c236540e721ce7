package dev.fusebox.control.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetPatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a.Orders#find                                | a.Orders#find                 | true
      a.Orders#find                                | a.Orders#find(long)           | true
      a.Orders#find                                | a.Orders#findAll(long)        | false
      a.Orders#find(long)                          | a.Orders#find(long)           | true
      a.Orders#find(long)                          | a.Orders#find(int)            | false
      a.Orders#find(long)                          | a.Orders#find                 | false
      a.Orders#find()                              | a.Orders#find(long)           | false
      a.Orders#f( java.util.List<a.B>, String... ) | a.Orders#f(List,String[])     | true
      a.Orders#f(Map.Entry)                        | a.Orders#f(java.util.Map$Entry) | true
      a.Orders                                     | a.Orders#find(long)           | true
      a.Order                                      | a.Orders#find(long)           | false
      *.Orders#*d                                  | a.b.Orders#find(long)         | true
      *find*                                       | a.Orders#find                 | true
      *                                            | redis:cache:6379              | true
      HTTP://Points:80/Points/*                    | http:points:80/Points/7       | true
      http:points:80/points/*                      | http:points:80/Points/7       | false
      grpc:acme.Points/Get                         | grpc:acme.Points/Get          | true
      a*a                                          | a                             | false
      """)
  void matchesTheTargetsThatItNames(String pattern, String target, boolean expected) {
    TargetPattern parsed = TargetPattern.parse(pattern);

    assertThat(parsed.matches(target)).isEqualTo(expected);
    if (expected && target.contains("#")) {
      assertThat(parsed.mayMatchClass(target.substring(0, target.indexOf('#')))).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.Orders#*", "a.*", "*.Orders", "*.Orders*", "http:*"})
  void rulesOutOtherClassesByNameAlone(String pattern) {
    assertThat(TargetPattern.parse(pattern).mayMatchClass("b.Stock")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " ",
        "#find",
        "A#",
        "A#b#c",
        "A#b(long",
        "A(long)",
        "A::b",
        "htp:x",
        "http:",
        "A#b\nc"
      })
  void refusesWhatCouldNeverMatch(String pattern) {
    assertThatIllegalArgumentException().isThrownBy(() -> TargetPattern.parse(pattern));
  }

  @Test
  void manyStarsDoNotBacktrack() {
    assertThat(TargetPattern.parse("*a".repeat(400) + "b").matches("a".repeat(100_000))).isFalse();
  }

  @Test
  void aTidiedPatternReadsBackAsItself() {
    TargetPattern pattern = TargetPattern.parse("HTTP:////*");

    assertThat(TargetPattern.parse(pattern.toString())).isEqualTo(pattern);
  }

  @Test
  void onlyAPatternThatNamesOneClassMatchesAnAlias() {
    List<String> aliases = List.of("a.Gateway#charge(long)");

    assertThat(List.of("a.Gateway", "a.Gateway#c*", "a.Gateway#charge(*)", "*Stripe#charge"))
        .allMatch(text -> TargetPattern.parse(text).matches("b.Stripe#charge(long)", aliases));
    assertThat(List.of("a.*", "*Gateway#charge", "a.Gateway#refund"))
        .noneMatch(text -> TargetPattern.parse(text).matches("b.Stripe#charge(long)", aliases));
  }
}
