package dev.fusebox.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.core.guard.limiter.LimiterKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final Path SCHEMA = Path.of("../schemas/config.schema.json");

  private static List<Rule> read(String yaml) {
    return ConfigFile.read(YamlNode.parse(yaml, "f.yaml"), "f.yaml");
  }

  private static List<String> effective(List<Rule> rules, String signature) {
    return new MethodSettings(signature, List.of(), rules)
        .view("", 0).stream()
            .filter(setting -> setting.source() != Setting.Source.DEFAULT)
            .map(setting -> setting.key() + "=" + setting.value())
            .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "targets: {a.B#c: {rateLimited: 100/s, retry: {on: java.io.IOException}}}",
        "targets: {a.B#c: {rateLimited: [{value: 100/s}], retry: {on: [java.io.IOException]}}}",
        "targets: {a.B#c: {rateLimited.value: 100/s, retry.on: [java.io.IOException]}}",
        "Targets:\r\n\r\n  a.B#c :\r\n    Rate-Limited: 100 / S\r\n    RETRY: {ON: ' java.io.IOException '}\r\n"
      })
  void everySpellingGivesTheSameSettings(String yaml) {
    assertThat(effective(read(yaml), "a.B#c()"))
        .containsExactly("rateLimited.value=100/s", "retry.on=java.io.IOException");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "timeot: 1s | did you mean 'timeout'?",
        "retry: {atempts: 2} | did you mean 'attempts'?",
        "circuitBreaker: {failure-rate-threshold: 50} | Resilience4j's word; write 'failureRate'",
        "rateLimited: {timeoutDuration: 1s} | write 'maxWait'",
        "timeLimiter: {timeoutDuration: 1s} | write 'timeout'",
        "retry: {maxRetries: 2} | MicroProfile's word; write 'attempts'",
        "timeout: 500 | has no unit",
        "retry: 3 | expected true or false",
        "rateLimited: [] | the list is empty",
        "retry: {attempts: 2.5} | whole number",
        "timeout: [1s, 2s] | only one timeout",
        "rateLimited: {algorithm: sliding} | SLIDING_WINDOW"
      })
  void aMistakeNamesItsLineAndCause(String line, String cause) {
    assertThatThrownBy(() -> read("targets:\n  a.B#c:\n    " + line + "\n"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("f.yaml:3", cause);
  }

  @Test
  void aSettingThatIsGivenTwiceOrCannotWorkOnItsTargetAndALaterVersionAreRefused() {
    assertThatThrownBy(() -> read("targets: {a.B#c: {timeout: 1s, Timeout.value: 2s}}"))
        .hasMessageContaining("set twice");
    assertThatThrownBy(() -> read("targets: {'jdbc:*': {retry: true}}"))
        .hasMessageContaining("retry cannot be set on jdbc:*");
    assertThatThrownBy(() -> read("version: 2")).hasMessageContaining("newer");
  }

  @Test
  void aNullThatIsToBeReturnedIsAValue() {
    assertThat(effective(read("targets: {a.B#c: {fallback: {return: null}}}"), "a.B#c()"))
        .containsExactly("fallback.return=null");
  }

  @Test
  void aNarrowerPatternWinsWhereverItStands() {
    List<Rule> rules =
        read("targets: {a.B#c(int): {timeout: 1s}, a.B#c: {timeout: 2s}, a.*: {timeout: 3s}}");

    assertThat(effective(rules, "a.B#c(int)")).containsExactly("timeout.value=1s");
    assertThat(effective(rules, "a.B#c()")).containsExactly("timeout.value=2s");
    assertThat(effective(rules, "a.B#d()")).containsExactly("timeout.value=3s");
  }

  @Test
  void aLoneStarAndAModeAddNoGuard() {
    assertThat(
            effective(
                read(
                    "targets: {'*': {retry: {attempts: 5}}, a.B: {circuitBreaker: {observeOnly: true}}}"),
                "a.B#c()"))
        .isEmpty();
  }

  private static SettingsChange timeout(String value, Duration lease) {
    return new SettingsChange("a.B#c", Map.of("timeout", value), lease, null);
  }

  @Test
  void aLeasedChangeLiesOverALastingOneAndBothOverTheFile() {
    LiveRules live =
        LiveRules.NONE.with(timeout("2s", null), 0).with(timeout("3s", Duration.ofNanos(10)), 0);
    List<Rule> file = read("targets: {a.B#c(): {timeout: 1s}}");
    Function<LiveRules, List<String>> over =
        rules ->
            effective(Stream.concat(file.stream(), rules.rules().stream()).toList(), "a.B#c()");

    assertThat(over.apply(live.at(9))).containsExactly("timeout.value=3s");
    assertThat(over.apply(live.at(10))).containsExactly("timeout.value=2s");
    assertThat(
            over.apply(live.without(TargetPattern.parse("a.B#c"), List.of(), Setting.Layer.BOTH)))
        .containsExactly("timeout.value=1s");
  }

  @ParameterizedTest
  @CsvSource({"a.B#c, TOP, 2s", "a.B#c, TIMED, 2s", "a.B#c, LASTING, 3s", "*, BOTH, 2s 3s"})
  void anUndoTakesOneLayerOfItsOwnPattern(String pattern, Setting.Layer layer, String left) {
    LiveRules live =
        LiveRules.NONE.with(timeout("2s", null), 0).with(timeout("3s", Duration.ofHours(1)), 0);

    assertThat(live.without(TargetPattern.parse(pattern), List.of("timeout"), layer).view(0))
        .extracting(Setting::value)
        .containsExactly(left.split(" ", -1));
  }

  @Test
  void liveChangesExportAsAFileThatMeansTheSame() throws IOException {
    Map<String, String> values =
        Map.of(
            "rateLimited",
            "5/s",
            "rateLimited.2.value",
            "100/m",
            "switchable.value",
            "a: #b",
            "retry.ignore",
            "",
            "retry.attempts",
            "2");
    LiveRules live = LiveRules.NONE.with(new SettingsChange("*#c", values, null, null), 0);

    String export = ConfigExport.write(live.rules(), List.of(), List.of("a\nb: c"));

    assertThat(effective(read(export), "a.B#c()"))
        .hasSize(5)
        .isEqualTo(effective(live.rules(), "a.B#c()"));
    assertThat(schema().validate(export, InputFormat.YAML)).isEmpty();
  }

  private static Schema schema() throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(Files.readString(SCHEMA));
  }

  @Test
  void theSchemaRefusesAMisspeltGuard() throws IOException {
    assertThat(schema().validate("targets: {a.B#c: {timeot: 1s}}", InputFormat.YAML)).isNotEmpty();
  }

  @Test
  void aDerivedValueFollowsARuleThatReachesItsGuardByName() {
    Declaration limit =
        new Declaration(LimiterKind.KIND, Map.of("value", "5/s", "name", "api"), "a/B");
    List<Rule> rules = read("targets: {a.B#c: {rateLimited: 9/s}}");
    Application application = new Application(null);
    MethodSettings other =
        new MethodSettings("a.B#d()", List.of(), List.of(limit), rules, application);
    assertThat(other.enabled().get(0).text(LimiterKind.KIND.find("burst"))).isEqualTo("5");

    SharedRules.NONE
        .with(List.of(new MethodSettings("a.B#c()", List.of(), List.of(limit), rules, application)))
        .applyTo(other);

    assertThat(other.enabled().get(0).text(LimiterKind.KIND.find("burst"))).isEqualTo("9");
  }
}
