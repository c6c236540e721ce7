package dev.fusebox.lab.drill.ready;

import static java.util.stream.Collectors.joining;

import dev.fusebox.control.Outcomes;
import dev.fusebox.control.Setting;
import dev.fusebox.control.TargetKind;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.Numbers;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.lab.drill.engine.CouldNotRun;
import dev.fusebox.lab.drill.engine.PhaseRecord;
import dev.fusebox.lab.drill.engine.PhaseRunner;
import dev.fusebox.lab.drill.engine.Sample;
import dev.fusebox.lab.drill.engine.Span;
import dev.fusebox.lab.drill.engine.TargetCounts;
import dev.fusebox.lab.drill.result.Amounts;
import dev.fusebox.lab.drill.result.Criterion;
import dev.fusebox.lab.drill.result.Criterion.Claim;
import dev.fusebox.lab.drill.result.Criterion.Diagnosis;
import dev.fusebox.lab.report.PlainText;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * A guarded method, route, dependency or guard of another library, and its effective settings.
 *
 * @param names its own name, and those of any other paths of its host that share its guards
 * @param signature the pattern that stands for it in faults and settings
 * @param settings by key, as the first instance that knows the target has them
 * @param byMember the same for each instance that knows it
 */
public record DrilledTarget(
    String name,
    List<String> names,
    String signature,
    Map<String, String> settings,
    Map<String, Map<String, String>> byMember) {

  /**
   * The targets that match the pattern and have this guard, on or off; with "", any. There is at
   * least one.
   */
  static List<DrilledTarget> read(
      PhaseRunner stage, Sample sample, String pattern, String section) {
    List<String> names = sample.names(pattern);
    if (names.isEmpty()) {
      throw new CouldNotRun(
          "No target matches "
              + pattern
              + "."
              + Names.nearest(pattern, sample.names("*"))
                  .map(name -> " Did you mean " + name + "?")
                  .orElse(" fusebox status lists them.")
              + problems(stage, pattern));
    }
    Map<String, List<Setting>> settings = stage.ask(member -> member.settings(pattern));
    List<DrilledTarget> found =
        names.stream()
            .map(name -> of(sample, name, settings))
            .filter(
                guarded ->
                    section.isEmpty()
                        || guarded.byMember.values().stream()
                            .anyMatch(each -> each.containsKey(section + ".enabled")))
            .toList();
    if (found.isEmpty()) {

      throw new CouldNotRun(
          pattern
              + " has no "
              + (TargetKind.of(pattern) == TargetKind.METHOD
                  ? "@" + StringUtils.capitalize(section)
                  : section)
              + " to drill."
              + problems(stage, pattern));
    }
    return found;
  }

  /** The target that the user means, of those that their pattern matches. */
  static DrilledTarget choose(List<DrilledTarget> found, String pattern) {
    DrilledTarget first = found.get(0);
    if (found.size() == 1) {
      return first;
    }
    if (found.stream().allMatch(first::sharesGuardsWith)) {
      List<String> names = found.stream().map(DrilledTarget::name).toList();
      return new DrilledTarget(first.name, names, pattern, first.settings, first.byMember);
    }
    return found.stream()
        .filter(each -> each.signature.equals(pattern))
        .findFirst()
        .orElseThrow(
            () ->
                new CouldNotRun(
                    pattern
                        + " matches several guarded targets. Name one of: "
                        + found.stream()
                            .limit(10)
                            .map(DrilledTarget::signature)
                            .collect(joining(", "))
                        + "."));
  }

  /** A pattern gives all paths of one host the same guards. */
  private boolean sharesGuardsWith(DrilledTarget other) {
    return kind().isDependency()
        && kind().host(name).equals(other.kind().host(other.name))
        && settings.equals(other.settings);
  }

  /** The targets with a limiter that anybody called in this phase. */
  public static List<DrilledTarget> limitedIn(PhaseRunner stage, PhaseRecord record) {
    return calledIn(stage, record.whole().everybody(), stats -> !stats.limiters().isEmpty());
  }

  /** The targets that were called in a span, and pass a test. */
  public static List<DrilledTarget> calledIn(
      PhaseRunner stage, Span span, Predicate<TargetStats> wanted) {
    List<String> called = span.called();
    return span
        .last()
        .targets()
        .filter(wanted.and(stats -> called.contains(stats.name())))
        .collect(
            Collectors.toMap(TargetStats::name, TargetStats::signature, (a, b) -> a, TreeMap::new))
        .entrySet()
        .stream()
        .map(e -> of(span.last(), e.getKey(), stage.ask(member -> member.settings(e.getValue()))))
        .toList();
  }

  private static DrilledTarget of(Sample sample, String name, Map<String, List<Setting>> all) {
    String signature =
        sample.targets().filter(t -> t.name().equals(name)).findFirst().orElseThrow().signature();
    Map<String, Map<String, String>> byMember = new LinkedHashMap<>();
    all.forEach(
        (member, settings) -> {
          if (sample.target(member, name).isPresent()) {
            Map<String, String> values = new TreeMap<>();
            settings.stream()
                .filter(s -> s.target().equals(name) || s.target().equals(signature))
                .forEach(s -> values.put(s.key(), s.value()));
            if (TargetKind.of(name).has(TargetKind.Trait.FOREIGN)) {
              // Another library's guard says so only if it is off.
              List.copyOf(values.keySet())
                  .forEach(
                      key ->
                          values.putIfAbsent(
                              StringUtils.substringBeforeLast(key, ".") + ".enabled", "true"));
            }
            byMember.put(member, values);
          }
        });
    return new DrilledTarget(
        name, List.of(name), signature, byMember.values().iterator().next(), byMember);
  }

  private static String problems(PhaseRunner stage, String pattern) {
    TargetPattern wanted = TargetPattern.parse(pattern);
    return stage.instance().status().problems().stream()
        .filter(problem -> wanted.matches(problem.subject()))
        .map(problem -> " The agent reports: " + problem.message())
        .findFirst()
        .orElse("");
  }

  public TargetKind kind() {
    return TargetKind.of(name);
  }

  /** Whether its guards are another library's, which can be neither changed nor kept apart. */
  public boolean isForeign() {
    return kind().has(TargetKind.Trait.FOREIGN);
  }

  /**
   * How the calls that asked its guards for admission ended. A database's guards admit each loan of
   * a connection, which sends nothing, and not the statements on it.
   */
  public Outcomes admissions(TargetCounts counts) {
    Outcomes all = counts.outcomes();
    if (kind() != TargetKind.JDBC) {
      return all;
    }
    long loans = Math.max(0, counts.attempts() - counts.sent());
    return new Outcomes(
        loans, 0, 0, all.limited(), all.open(), all.full(), all.shed(), all.off(), 0, 0);
  }

  /** Its name as a word of a command. */
  public String shellWord() {
    return PlainText.shellWord(name);
  }

  /** A setting's value; empty if it has none. */
  public String text(String key) {
    return settings.getOrDefault(key, "");
  }

  public double number(String key) {
    return Numbers.parse(text(key)).doubleValue();
  }

  /** A duration; 0 if there is none. */
  public double seconds(String key) {
    return text(key).isEmpty() ? 0 : Durations.parse(text(key)).toNanos() / 1e9;
  }

  /** Whether this guard is there, on, and not in observe-only mode. */
  public boolean enforces(String guard) {
    return text(guard + ".enabled").equals("true") && !text(guard + ".observeOnly").equals("true");
  }

  /** The ids of its limiters, such as {@code rateLimited.2}. */
  public List<String> limiters() {
    return guards("rateLimited");
  }

  /** The ids of its guards of one kind. */
  public List<String> guards(String section) {
    return settings.keySet().stream()
        .filter(key -> key.startsWith(section + ".") && key.endsWith(".enabled"))
        .map(key -> key.substring(0, key.lastIndexOf('.')))
        .toList();
  }

  /** The class names in a setting such as {@code fallback.on}. */
  List<String> classes(String key) {
    return Arrays.stream(text(key).split("[,\\s\\[\\]]+")).filter(name -> !name.isEmpty()).toList();
  }

  /** Judges that one of the guards of a section is enforced, and alike on every instance. */
  public Criterion inForce(String id, String section) {
    Claim claim = new Claim(id, "The guard is in force, with the same settings on every instance");
    Set<String> keys = new TreeSet<>();
    byMember.values().forEach(values -> keys.addAll(values.keySet()));
    for (String key : keys) {
      if (key.startsWith(section + ".")
          && byMember.values().stream().map(values -> values.get(key)).distinct().count() > 1) {
        String values =
            byMember.entrySet().stream()
                .map(e -> e.getValue().getOrDefault(key, "unset") + " on " + e.getKey())
                .collect(joining(", "));
        return claim.judge(
            false,
            key + " is " + values,
            () ->
                new Diagnosis(
                    "The instances disagree: a change missed some, or they run different releases or config files.",
                    "fusebox settings "
                        + shellWord()
                        + " on each shows where its value comes from."));
      }
    }
    boolean enforced = guards(section).stream().anyMatch(this::enforces);
    String state =
        text(section + ".enabled").equals("true") ? "in observe-only mode" : "turned off";
    return claim.judge(
        enforced,
        enforced ? "on " + Amounts.count(byMember.size(), "instance") : state,
        () ->
            isForeign()
                ? new Diagnosis(
                    "The application has left the guard " + state + ".",
                    "Its configuration of the library, and any call that changes the guard's state.")
                : new Diagnosis(
                    "A config file or a live change has left the guard " + state + ".",
                    "fusebox settings "
                        + shellWord()
                        + " shows which; fusebox unset undoes a live change."));
  }
}
