package dev.fusebox.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.yaml.YamlNode;
import dev.fusebox.core.guard.limiter.LimiterKind;
import dev.fusebox.core.guard.timeout.TimeoutKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ConfigExportTest {
  private static final Declaration NAMED_LIMIT =
      new Declaration(LimiterKind.KIND, Map.of("value", "9/s", "name", "api"), "a/B");
  private static final Declaration TIMEOUT =
      new Declaration(TimeoutKind.KIND, Map.of("value", "9s"), "a/B");
  private static final List<ConfigExport.Method> METHODS =
      List.of(
          method("a.B#c(int)", "a.B#c(int)", NAMED_LIMIT),
          method("a.B#c()", "a.B#c()", TIMEOUT),
          method("a.B#d", "a.B#d()"),
          method("a.E#c", "a.E#c()", NAMED_LIMIT, TIMEOUT),
          method("x.F#d", "x.F#d(long)", NAMED_LIMIT));
  private static final List<String> PATTERNS =
      List.of("*", "a.*", "*#c", "*#d", "a.B", "a.B#c", "a.B#c(int)", "a.E#c", "x.F#d(long)");
  private static final List<String> ASSIGNMENTS =
      List.of(
          "timeout=1s",
          "timeout=2s",
          "timeout=false",
          "rateLimited=5/s",
          "rateLimited=50/s",
          "rateLimited.burst=3",
          "rateLimited.name=api",
          "rateLimited.name=other",
          "retry=true",
          "retry=false",
          "retry.attempts=2");

  private static ConfigExport.Method method(String name, String signature, Declaration... guards) {
    return new ConfigExport.Method(
        name, signature, rules -> new MethodSettings(signature, List.of(guards), rules));
  }

  private static List<Rule> read(String yaml) {
    return ConfigFile.read(YamlNode.parse(yaml, "f.yaml"), "f.yaml");
  }

  private static LiveRules with(LiveRules live, String pattern, String assignment) {
    String[] parts = assignment.split("=", -1);
    return live.with(new SettingsChange(pattern, Map.of(parts[0], parts[1]), null, null), 0);
  }

  /** Every attribute of every guard that is on. */
  private static List<String> effective(List<Rule> rules) {
    List<MethodSettings> all = METHODS.stream().map(each -> each.settings().apply(rules)).toList();
    all.forEach(SharedRules.NONE.with(all)::applyTo);
    List<String> values = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      for (GuardSettings guard : all.get(i).enabled()) {
        guard
            .view(METHODS.get(i).name(), 0)
            .forEach(each -> values.add(each.target() + " " + each.key() + "=" + each.value()));
      }
    }
    return values;
  }

  @Test
  void anyRunOfChangesOverAFileRestartsAsWhatWasLive() {
    Random random = new Random(1);
    for (int run = 0; run < 500; run++) {
      LiveRules live = LiveRules.NONE;
      for (int change = random.nextInt(8); change > 0; change--) {
        live =
            with(
                live,
                PATTERNS.get(random.nextInt(PATTERNS.size())),
                ASSIGNMENTS.get(random.nextInt(ASSIGNMENTS.size())));
      }
      List<Rule> rules = read("targets: {a.B#d: {timeout: 7s}, a.*: {bulkhead: 4, timeout: 8s}}");
      rules.addAll(live.rules());

      String export = ConfigExport.write(rules, METHODS, List.of());

      assertThat(effective(read(export)))
          .as("%s%n%s", live.view(0), export)
          .isEqualTo(effective(rules));
    }
  }

  @Test
  void aLaterWildcardWinsAlsoInClassesThatHaveNotLoaded() {
    LiveRules live = with(with(LiveRules.NONE, "a.B#d", "timeout=900ms"), "*", "timeout=3s");

    String export = ConfigExport.write(live.rules(), List.of(), List.of());

    assertThat(effective(read(export))).contains("a.B#d timeout.value=3s");
  }
}
