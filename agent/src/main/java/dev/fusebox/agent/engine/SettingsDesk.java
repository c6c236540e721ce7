package dev.fusebox.agent.engine;

import dev.fusebox.agent.Log;
import dev.fusebox.agent.metrics.EventLog;
import dev.fusebox.agent.settings.ConfigFile;
import dev.fusebox.agent.settings.ConfigWatch;
import dev.fusebox.agent.settings.LiveRules;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Rule;
import dev.fusebox.agent.time.Clock;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Inliner;
import dev.fusebox.control.Event;
import dev.fusebox.control.Instance;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.text.Durations;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Takes in the config file and live changes. A change that cannot work changes nothing. */
final class SettingsDesk {
  private final @Nullable Path file;
  private final @Nullable ConfigWatch watch;
  private final WovenMethods methods;
  private final Weaving weaving;
  private final MethodSearch search;
  private final EventLog events;
  private final Clock clock;
  private List<Rule> fromFile = List.of();
  private volatile LiveRules live = LiveRules.NONE;
  private volatile @Nullable Problem brokenFile;

  /** The file's rules that have not yet been seen to reach any method. */
  private volatile List<Rule> idle = List.of();

  SettingsDesk(
      @Nullable Path file,
      WovenMethods methods,
      Weaving weaving,
      MethodSearch search,
      EventLog events,
      Clock clock) {
    this.file = file;
    this.watch = file == null ? null : new ConfigWatch(file);
    this.methods = methods;
    this.weaving = weaving;
    this.search = search;
    this.events = events;
    this.clock = clock;
  }

  /**
   * Reads the config file, if there is one, and puts it in force.
   *
   * @throws IllegalArgumentException naming the line and the cause
   */
  synchronized void load() {
    if (file == null) {
      return;
    }
    List<Rule> rules = fromFile.isEmpty() ? ConfigFile.read(file) : ConfigFile.readAgain(file);
    if (rules.isEmpty()) {
      Log.info(file + " holds no setting.");
    }
    List<Rule> next = concat(rules, live.rules());
    Set<TargetPattern> patterns = new LinkedHashSet<>();
    for (Rule rule : rules) {
      patterns.add(rule.pattern());
    }
    patterns.remove(Rule.EVERY_METHOD);
    List<Candidate> candidates = search.matching(patterns, Integer.MAX_VALUE);
    Inliner.prepare();
    methods.check(new Wanted(next, methods.wanted().faults), candidates);
    fromFile = rules;
    weaving.setRules(next);
    idle = idleAmong(rules, candidates, next);
  }

  private static List<Rule> idleAmong(List<Rule> rules, List<Candidate> methods, List<Rule> all) {
    List<MethodSettings> settings = new ArrayList<>();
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

  /** Reads the file again if it has changed. A broken one leaves the last good settings. */
  void poll() {
    if (watch == null || !watch.poll()) {
      return;
    }
    try {
      load();
      brokenFile = null;
      events.add(null, Event.Type.CONFIG, "Loaded " + file + " again.");
    } catch (IllegalArgumentException e) {
      String message = e.getMessage() + "; the last good settings stay in force";
      brokenFile = new Problem(Problem.Kind.CONFIG, String.valueOf(file), message);
      events.add(null, Event.Type.PROBLEM, message);
    }
  }

  synchronized void set(SettingsChange change) {
    LiveRules next = live.with(change, clock.nanoTime());
    List<Rule> added = next.notIn(live);
    List<Rule> all = concat(fromFile, next.rules());
    TargetPattern pattern = added.get(0).pattern();
    List<Candidate> reached = new ArrayList<>();
    methods.matching(pattern).forEach(method -> reached.add(method.candidate));
    // A broad pattern adjusts any number of guards, but may add them to only so many methods.
    if (reached.isEmpty() || added.stream().anyMatch(Rule::addsGuard)) {
      reached.addAll(pattern.equals(Rule.EVERY_METHOD) ? List.of() : search.reachedBy(pattern));
    }
    List<Rule> useless = idleAmong(added, reached, all);
    if (!useless.isEmpty()) {
      throw nothingToChange(useless.get(0), !reached.isEmpty());
    }
    methods.check(new Wanted(all, methods.wanted().faults), reached);
    boolean renewal = change.lease() != null && describe(added).equals(describe(live.notIn(next)));
    commit(next);
    if (!renewal) {
      String lease = change.lease() == null ? "" : " for " + Durations.format(change.lease());
      String note = change.note() == null ? "." : ": " + change.note();
      events.add(pattern.toString(), Event.Type.SETTING, "Set " + describe(added) + lease + note);
    }
    tick(clock.nanoTime() + Instance.ENDING_LEASE.toNanos());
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

  synchronized void unset(String pattern, List<String> keys) {
    LiveRules next = live.without(TargetPattern.parse(pattern), keys);
    methods.check(new Wanted(concat(fromFile, next.rules()), methods.wanted().faults), List.of());
    end(next, ".");
  }

  /** Ends the live changes whose lease has run out. */
  void tick(long now) {
    if (live.at(now) != live) {
      synchronized (this) {
        end(live.at(now), ": the lease ran out");
      }
    }
  }

  private void end(LiveRules next, String ending) {
    Map<String, List<Rule>> gone = new LinkedHashMap<>();
    for (Rule rule : live.notIn(next)) {
      gone.computeIfAbsent(rule.pattern().toString(), unused -> new ArrayList<>()).add(rule);
    }
    commit(next);
    gone.forEach(
        (target, rules) ->
            events.add(target, Event.Type.SETTING, "Unset " + describe(rules) + ending));
  }

  private void commit(LiveRules next) {
    live = next;
    weaving.setRules(concat(fromFile, next.rules()));
  }

  LiveRules live() {
    return live;
  }

  List<Problem> problems() {
    List<Problem> problems = new ArrayList<>();
    Problem broken = brokenFile;
    if (broken != null) {
      problems.add(broken);
    }
    List<MethodSettings> woven =
        idle.isEmpty() ? List.of() : methods.all().stream().map(method -> method.settings).toList();
    for (Rule rule : idle) {
      if (!rule.reachesAny(woven)) {
        problems.add(rule.idleProblem());
      }
    }
    return problems;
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
