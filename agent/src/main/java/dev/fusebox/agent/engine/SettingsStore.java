package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.control.Event;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.gate.Gates;
import dev.fusebox.core.guard.switchable.Switchboard;
import dev.fusebox.core.metrics.EventLog;
import dev.fusebox.core.settings.ConfigExport;
import dev.fusebox.core.settings.LiveRules;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.Rule;
import dev.fusebox.core.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Holds the rules of the config file and the live changes, and puts them in force. A change that
 * cannot work changes nothing.
 */
final class SettingsStore {
  private final WovenMethods methods;
  private final Weaving weaving;
  private final Gates gates;
  private final MethodSearch search;
  private final Switchboard switchboard;
  private final EventLog events;
  private final Clock clock;
  private List<Rule> fromFile = List.of();
  private volatile LiveRules live = LiveRules.NONE;

  /** Whether putting rules in force has failed halfway, as it can when the heap is full. */
  private volatile boolean halfApplied;

  /** The file's rules that have not yet been seen to reach any method. */
  private volatile List<Rule> idle = List.of();

  SettingsStore(
      WovenMethods methods,
      Weaving weaving,
      Gates gates,
      MethodSearch search,
      Switchboard switchboard,
      EventLog events,
      Clock clock) {
    this.methods = methods;
    this.weaving = weaving;
    this.gates = gates;
    this.search = search;
    this.switchboard = switchboard;
    this.events = events;
    this.clock = clock;
  }

  /**
   * Puts the config file's rules in force, in place of its earlier ones.
   *
   * @throws IllegalArgumentException naming the line and the cause
   */
  synchronized void setFileRules(List<Rule> rules) {
    List<Rule> next = concat(rules, live.rules());
    List<Candidate> candidates = search.matching(patternsOf(rules), Integer.MAX_VALUE);
    check(next, candidates);
    commit(rules, live);
    idle = idleAmong(rules, candidates, next);
  }

  /** Refuses rules that cannot work, on these methods or on any target that has guards. */
  private void check(List<Rule> rules, List<Candidate> reached) {
    gates.check(rules);
    methods.check(new RulesAndFaults(rules, methods.wanted().faults), reached);
  }

  private List<Rule> idleAmong(List<Rule> rules, List<Candidate> methods, List<Rule> all) {
    List<MethodSettings> settings = gates.settingsUnder(all);
    for (Candidate method : methods) {
      settings.add(method.settings(all));
    }
    List<Rule> idle = new ArrayList<>();
    for (Rule rule : rules) {
      if (!rule.reachesAny(settings)) {
        idle.add(rule);
      }
    }
    return idle;
  }

  synchronized void set(SettingsChange change) {
    long now = clock.nanoTime();
    endExpired(now);
    LiveRules next = live.with(change, now);
    List<Rule> added = next.notIn(live);
    List<Rule> all = concat(fromFile, next.rules());
    TargetPattern pattern = added.get(0).pattern();
    List<Candidate> reached = new ArrayList<>();
    methods.matching(pattern).forEach(method -> reached.add(method.candidate));
    // A broad pattern adjusts any number of guards, but may add them to only so many methods.
    if (pattern.namesMethods() && (reached.isEmpty() || added.stream().anyMatch(Rule::addsGuard))) {
      reached.addAll(pattern.equals(Rule.EVERY_METHOD) ? List.of() : search.reachedBy(pattern));
    }
    List<Rule> useless = idleAmong(added, reached, all);
    if (!useless.isEmpty()) {
      throw nothingToChange(useless.get(0), !reached.isEmpty() || !pattern.namesMethods());
    }
    check(all, reached);
    boolean renewal = change.lease() != null && describe(added).equals(describe(live.notIn(next)));
    commit(fromFile, next);
    if (!renewal) {
      String lease = change.lease() == null ? "" : " for " + Durations.format(change.lease());
      String note = change.note() == null ? "." : ": " + change.note();
      events.add(pattern.toString(), Event.Type.SETTING, "Set " + describe(added) + lease + note);
    }
    endExpired(now);
  }

  private NotFoundException nothingToChange(Rule rule, boolean matchesMethods) {
    String target = rule.pattern().toString();
    if (matchesMethods) {
      return new NotFoundException(target + " has no " + rule.guardId() + " to change");
    }
    List<String> names = methods.all().stream().map(method -> method.candidate.name()).toList();
    String hint = Names.nearest(target, names).map(name -> "did you mean " + name + "?").orElse("");
    return new NotFoundException(
        "no method matches "
            + Names.quote(target)
            + "; "
            + (hint.isEmpty() ? "find its name with: fusebox methods WORD" : hint));
  }

  synchronized void unset(TargetPattern pattern, List<String> keys, Setting.Layer layer) {
    endExpired(clock.nanoTime());
    List<String> changed = live.rules().stream().map(rule -> rule.pattern().toString()).toList();
    LiveRules next =
        withoutLeftovers(live.without(ShortNames.among(pattern, changed), keys, layer));
    check(concat(fromFile, next.rules()), List.of());
    end(next, ".");
  }

  /** Ends the live changes whose lease has run out. Readers call this first, as upkeep does. */
  void endExpired(long now) {
    if (halfApplied || live.at(now) != live) {
      synchronized (this) {
        end(withoutLeftovers(live.at(now)), ": the lease ran out");
      }
    }
  }

  /**
   * What remains of the live rules, less those that only adjusted a guard that goes with the rest:
   * the burst of a limit whose value is undone. A wider wildcard stays, for guards yet to come.
   */
  private LiveRules withoutLeftovers(LiveRules remaining) {
    List<Rule> gone = live.notIn(remaining).stream().filter(Rule::addsGuard).toList();
    List<Rule> adjusting =
        remaining.rules().stream()
            .filter(rule -> gone.stream().anyMatch(rule::mayDependOn))
            .toList();
    if (adjusting.isEmpty()) {
      return remaining;
    }
    List<Rule> all = concat(fromFile, remaining.rules());
    return remaining.without(idleAmong(adjusting, methodsOf(adjusting), all)::contains);
  }

  /** Every woven method, and those that the rules name. */
  private List<Candidate> methodsOf(List<Rule> rules) {
    List<Candidate> found = Configurer.candidates(methods.all());
    found.addAll(search.matching(patternsOf(rules), Integer.MAX_VALUE));
    return found;
  }

  private static Set<TargetPattern> patternsOf(List<Rule> rules) {
    Set<TargetPattern> patterns = new LinkedHashSet<>();
    for (Rule rule : rules) {
      if (rule.pattern().namesMethods()) {
        patterns.add(rule.pattern());
      }
    }
    patterns.remove(Rule.EVERY_METHOD);
    return patterns;
  }

  /**
   * The file's rules and the lasting live ones, as one config file.
   *
   * @param unloaded annotated methods whose classes have not loaded yet
   * @param leftOut what else is in force that a file cannot hold
   */
  synchronized String export(List<Candidate> unloaded, List<String> leftOut) {
    endExpired(clock.nanoTime());
    LiveRules kept = withoutLeftovers(live.lasting());
    List<Rule> rules = concat(fromFile, kept.rules());
    List<String> comments = new ArrayList<>();
    for (Rule rule : live.notIn(kept)) {
      comments.add("Left out, since it ends with a lease: " + rule + " on " + rule.pattern());
    }
    leftOut.forEach(each -> comments.add("Left out, since it is not a setting: " + each));
    List<ConfigExport.Method> known = gates.forExport();
    Stream.concat(methodsOf(rules).stream(), unloaded.stream())
        .forEach(
            each ->
                known.add(new ConfigExport.Method(each.name(), each.signature(), each::settings)));
    return ConfigExport.write(rules, known, comments);
  }

  private void end(LiveRules next, String ending) {
    Map<String, List<Rule>> gone = new LinkedHashMap<>();
    for (Rule rule : live.notIn(next)) {
      gone.computeIfAbsent(rule.pattern().toString(), unused -> new ArrayList<>()).add(rule);
    }
    commit(fromFile, next);
    gone.forEach(
        (target, rules) ->
            events.add(target, Event.Type.SETTING, "Unset " + describe(rules) + ending));
  }

  private void commit(List<Rule> nextFromFile, LiveRules nextLive) {
    List<Rule> before = concat(fromFile, live.rules());
    List<Rule> after = concat(nextFromFile, nextLive.rules());
    halfApplied = true;
    fromFile = nextFromFile;
    live = nextLive;
    gates.setRules(after);
    weaving.setRules(after);
    halfApplied = false;
    for (Rule rule : before) {
      String feature = rule.feature();
      if (feature != null && !after.contains(rule)) {
        // The lock keeps a class that is loading from taking the feature meanwhile.
        synchronized (methods) {
          switchboard.forgetIfUnused(feature);
        }
      }
    }
  }

  /** The live changes in force. */
  LiveRules live() {
    endExpired(clock.nanoTime());
    return live;
  }

  /** The file's rules that reach no method, or whose short name has come to fit several classes. */
  List<Problem> problems() {
    List<Problem> problems = gates.problems();
    List<MethodSettings> woven =
        idle.isEmpty() ? List.of() : methods.all().stream().map(method -> method.settings).toList();
    for (Rule rule : idle) {
      if (!rule.reachesAny(woven)) {
        problems.add(rule.idleProblem());
      }
      if (rule.pattern().hasShortName()) {
        try {
          var unused = ShortNames.among(rule.pattern(), signatures());
        } catch (IllegalArgumentException several) {
          String message = several.getMessage() + "; until then it applies to them all";
          problems.add(new Problem(Problem.Kind.CONFIG, rule.place(), message));
        }
      }
    }
    return problems;
  }

  private List<String> signatures() {
    return methods.all().stream().map(method -> method.candidate.signature()).toList();
  }

  private static List<Rule> concat(List<Rule> first, List<Rule> second) {
    List<Rule> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  private static String describe(List<Rule> rules) {
    StringJoiner text = new StringJoiner(", ");
    rules.stream().map(Rule::toString).sorted().forEach(text::add);
    return text.toString();
  }
}
