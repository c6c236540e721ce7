package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.family.FamilyMember;
import dev.fusebox.agent.engine.family.OverrideFamilies;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Candidates;
import dev.fusebox.agent.weave.Descriptions;
import dev.fusebox.agent.weave.Resolutions;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.guard.key.IdentityKeys;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.settings.SharedRules;
import dev.fusebox.core.site.Site;
import dev.fusebox.core.site.Surroundings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Every method that is woven, by class. Classes load on any thread and come here, so nothing may
 * load or retransform a class of the application under this object's lock, or call its loaders.
 * Methods are therefore resolved without the lock, and the result is put in force under it, unless
 * what it was made from has changed meanwhile.
 */
final class WovenMethods {
  private final Surroundings surroundings;
  private final GuardStore guards;
  private final MethodTargets rows;
  private final Configurer configurer;
  private final OverrideFamilies families = new OverrideFamilies();
  private final Map<Hierarchy, Map<String, WovenClass>> classes = new LinkedHashMap<>();

  private volatile RulesAndFaults wanted = new RulesAndFaults(List.of(), Set.of());
  private volatile SharedRules shared = SharedRules.NONE;
  private boolean closed;

  /** The patterns whose rules have changed. If applying them fails, the next change does it. */
  private final Set<TargetPattern> unapplied = new HashSet<>();

  /** One class: its woven methods by key, and its annotations that have no method to weave. */
  private static final class WovenClass {
    final Map<String, WovenMethod> methods = new LinkedHashMap<>();
    final List<Candidate> abstracts = new ArrayList<>();
    final List<Problem> problems = new ArrayList<>();
  }

  WovenMethods(
      Surroundings surroundings, GuardStore guards, MethodTargets rows, Configurer configurer) {
    this.guards = guards;
    this.surroundings = surroundings;
    this.rows = rows;
    this.configurer = configurer;
    IdentityKeys.forget();
  }

  RulesAndFaults wanted() {
    return wanted;
  }

  /**
   * Gives a site to each method of a class that needs one. A method that has one keeps it, with its
   * state, however often the class is transformed.
   *
   * @return the ids of the sites, by the methods' keys
   */
  Map<String, Integer> admit(
      Hierarchy loader, String className, Candidates candidates, Descriptions types) {
    // It reads class files, so it is first asked here, without the lock.
    var unused = candidates.unusableInherited();
    while (true) {
      RulesAndFaults seen = wanted;
      SharedRules known = shared;
      List<Candidate> coming = new ArrayList<>();
      for (Candidate candidate : candidates.methods()) {
        if (isWanted(candidate) || (candidate.isAnnotated() && candidate.isNative())) {
          coming.add(candidate);
        }
      }
      Resolutions resolved = new Resolutions(coming, seen.rules, known, Map.of(loader, types));
      synchronized (this) {
        if (!isCurrent(seen, known)) {
          continue;
        }
        if (!configurer.hasMet(resolved.shared().namesChangedSince(known))) {
          shared = resolved.shared();
          return closed ? Map.of() : register(loader, className, candidates, resolved);
        }
      }
      // The class brings rules to a guard that others share by name, and they must follow first.
      tryToResolveAgain(Set.of(), seen, known, resolved.shared());
    }
  }

  private Map<String, Integer> register(
      Hierarchy loader, String className, Candidates candidates, Resolutions resolved) {
    Map<String, Integer> ids = new HashMap<>();
    WovenClass before = of(loader).getOrDefault(className, new WovenClass());
    WovenClass woven = new WovenClass();
    woven.problems.addAll(candidates.problems());
    for (Map.Entry<String, Problem> inherited : candidates.unusableInherited().entrySet()) {
      woven.problems.add(inherited.getValue());
      families.disable(inherited.getKey(), className, configurer.failureOf(inherited.getValue()));
    }
    for (Candidate candidate : candidates.methods()) {
      WovenMethod method = before.methods.remove(candidate.key());
      if (method != null && !method.candidate.declarations().equals(candidate.declarations())) {
        drop(method);
        method = null;
      }
      if (candidate.isAnnotated() && candidate.isAbstract()) {
        woven.abstracts.add(candidate);
      } else if (candidate.isAnnotated() && candidate.isNative()) {
        woven.problems.add(configurer.problemOfNative(candidate, resolved));
      } else if (method == null && isWanted(candidate) && hasRoomFor(candidate, woven)) {
        method = add(candidate);
        configurer.configure(method, resolved);
      }
      if (method != null) {
        woven.methods.put(candidate.key(), method);
        ids.put(candidate.key(), method.id);
      }
    }
    for (WovenMethod gone : before.methods.values()) {
      drop(gone);
    }
    for (Problem problem : woven.problems) {
      if (!before.problems.contains(problem)) {
        configurer.announce(problem);
      }
    }
    if (ids.isEmpty() && woven.abstracts.isEmpty() && woven.problems.isEmpty()) {
      of(loader).remove(className);
    } else {
      of(loader).put(className, woven);
    }
    return ids;
  }

  /** Records that a class could not be woven, and takes its sites away. */
  synchronized void fail(Hierarchy loader, String className, Throwable cause) {
    WovenClass failed = new WovenClass();
    String message = "it could not be woven, and runs unguarded: " + cause;
    failed.problems.add(new Problem(Problem.Kind.AGENT, className, message));
    configurer.announce(failed.problems.get(0));
    WovenClass before = of(loader).put(className, failed);
    if (before != null) {
      before.methods.values().forEach(this::drop);
    }
  }

  private Map<String, WovenClass> of(Hierarchy loader) {
    Map<String, WovenClass> byName = classes.get(loader);
    if (byName == null) {
      byName = new LinkedHashMap<>();
      classes.put(loader, byName);
    }
    return byName;
  }

  private boolean isWanted(Candidate candidate) {
    return !candidate.isAbstract()
        && !candidate.isNative()
        && (candidate.isAnnotated() || wanted.names(candidate));
  }

  /** A fault's pattern is held to its limit also as more classes load. */
  private boolean hasRoomFor(Candidate candidate, WovenClass loading) {
    if (candidate.isAnnotated() || !candidate.settings(wanted.rules).all().isEmpty()) {
      return true;
    }
    List<WovenMethod> woven = all();
    woven.addAll(loading.methods.values());
    return wanted.faults.stream()
        .filter(candidate::isNamedBy)
        .anyMatch(pattern -> matching(woven, pattern).size() < MethodSearch.LIMIT);
  }

  /** Whether a method should be woven, and is not. */
  synchronized boolean lacks(Candidate candidate) {
    return isWanted(candidate) && find(candidate) == null;
  }

  synchronized boolean hasSitesIn(Class<?> type) {
    return of(Hierarchy.of(type.getClassLoader())).containsKey(type.getName());
  }

  private synchronized @Nullable WovenMethod find(Candidate candidate) {
    WovenClass woven = of(candidate.hierarchy()).get(candidate.holderName());
    return woven == null ? null : woven.methods.get(candidate.key());
  }

  private WovenMethod add(Candidate candidate) {
    FamilyMember member = new FamilyMember(candidate, families);
    member.namedBy(wanted.naming(candidate));
    Site site =
        new Site(rows.target(candidate), candidate.canBeOverridden() ? member : null, surroundings);
    rows.use(site);
    WovenMethod method = new WovenMethod(candidate, site, member, guards);
    families.add(member);
    return method;
  }

  /** Notes that a mock library has put its code into a class, inside what was woven. */
  synchronized void markMockable(Hierarchy loader, String className) {
    for (WovenMethod method :
        of(loader).getOrDefault(className, new WovenClass()).methods.values()) {
      method.member.markMockable();
    }
  }

  private void drop(WovenMethod method) {
    families.remove(method.member);
    method.close();
    rows.release(method.site);
  }

  /**
   * Changes what is asked of methods. Those that are woven follow at once.
   *
   * @return the binary names of the classes that have lost a site
   */
  Set<String> want(RulesAndFaults next) {
    unapplied.addAll(next.rulesChangedSince(wanted));
    Set<String> thinned = keepOnly(next);
    if (!unapplied.isEmpty()) {
      resolveAgain(unapplied);
      unapplied.clear();
    }
    return thinned;
  }

  private synchronized Set<String> keepOnly(RulesAndFaults next) {
    wanted = next;
    Set<String> thinned = new HashSet<>();
    for (WovenClass woven : allClasses()) {
      for (WovenMethod method : List.copyOf(woven.methods.values())) {
        method.member.namedBy(next.naming(method.candidate));
        if (!isWanted(method.candidate)) {
          woven.methods.remove(method.candidate.key());
          drop(method);
          thinned.add(method.candidate.holderName());
        }
      }
    }
    return thinned;
  }

  private void resolveAgain(Set<TargetPattern> changed) {
    boolean done;
    do {
      done = tryToResolveAgain(changed, wanted, shared, SharedRules.NONE);
    } while (!done);
  }

  /**
   * Configures the affected methods again, unless what was seen and known is no longer current.
   *
   * @param kept rules of named guards that stand whether or not a woven method brings them
   */
  private boolean tryToResolveAgain(
      Set<TargetPattern> changed, RulesAndFaults seen, SharedRules known, SharedRules kept) {
    List<WovenMethod> affected = affectedBy(changed);
    Resolutions resolved =
        new Resolutions(Configurer.candidates(affected), seen.rules, kept, Map.of());
    synchronized (this) {
      if (!isCurrent(seen, known) || !affected.equals(affectedBy(changed))) {
        return false;
      }
      shared = resolved.shared();
      configurer.configureAgain(affected, resolved);
      return true;
    }
  }

  private boolean isCurrent(RulesAndFaults seen, SharedRules known) {
    return seen.equals(wanted) && known.equals(shared);
  }

  /** The methods that patterns match, and those that could share a guard with them by name. */
  private List<WovenMethod> affectedBy(Set<TargetPattern> patterns) {
    List<WovenMethod> affected = all();
    affected.removeIf(
        method ->
            method.settings.sharedNames().isEmpty()
                && !RulesAndFaults.anyMatches(patterns, method.candidate));
    return affected;
  }

  /**
   * Refuses settings that would make a method unusable.
   *
   * @param others the methods that the changed rules match, woven or not
   */
  void check(RulesAndFaults next, List<Candidate> others) {
    List<Candidate> methods = Configurer.candidates(affectedBy(next.rulesChangedSince(wanted)));
    for (Candidate other : others) {
      if (find(other) == null && !other.isNative() && next.names(other)) {
        methods.add(other);
      }
    }
    Candidate.removeImplemented(methods);
    Configurer.check(methods, wanted.rules, next.rules);
  }

  private List<WovenClass> allClasses() {
    List<WovenClass> all = new ArrayList<>();
    for (Map<String, WovenClass> byName : classes.values()) {
      all.addAll(byName.values());
    }
    return all;
  }

  synchronized List<WovenMethod> all() {
    List<WovenMethod> all = new ArrayList<>();
    for (WovenClass woven : allClasses()) {
      all.addAll(woven.methods.values());
    }
    return all;
  }

  List<WovenMethod> matching(TargetPattern pattern) {
    return matching(all(), pattern);
  }

  private static List<WovenMethod> matching(List<WovenMethod> among, TargetPattern pattern) {
    return among.stream().filter(method -> method.candidate.isNamedBy(pattern)).toList();
  }

  synchronized List<Problem> problems() {
    List<Problem> problems = new ArrayList<>();
    for (WovenClass woven : allClasses()) {
      problems.addAll(woven.problems);
      for (WovenMethod method : woven.methods.values()) {
        if (method.problem != null && !method.member.onlyForwards()) {
          problems.add(method.problem);
        }
        for (String message : method.site.method().problems()) {
          problems.add(new Problem(Problem.Kind.ANNOTATION, method.candidate.name(), message));
        }
      }
      for (Candidate annotated : woven.abstracts) {
        if (!annotated.inheritsAnnotations() && !families.isImplemented(annotated)) {
          problems.add(
              new Problem(
                  Problem.Kind.ANNOTATION,
                  annotated.name(),
                  "its annotations guard nothing yet, since no class that implements it has been"
                      + " loaded; a lambda cannot be guarded, so use a class"));
        }
      }
    }
    for (String key : IdentityKeys.seen()) {
      problems.add(
          new Problem(
              Problem.Kind.ANNOTATION,
              key,
              "it is used as a key but lacks equals or hashCode, so each object has a limit to"
                  + " itself; add them, or take the key from its id with @Key(property = ...)"));
    }
    return problems;
  }

  /** Forgets the methods of class loaders that are gone. */
  void sweep(long now) {
    if (dropGone(now)) {
      resolveAgain(Set.of());
    }
  }

  private synchronized boolean dropGone(long now) {
    for (WovenMethod method : all()) {
      if (method.candidate.hierarchy().isGone()) {
        drop(method);
      }
    }
    rows.sweep(now);
    return classes.keySet().removeIf(Hierarchy::isGone);
  }

  /** Takes every site away, and returns the binary names of the classes that had one. */
  synchronized Set<String> close() {
    closed = true;
    Set<String> woven = new HashSet<>();
    for (WovenMethod method : all()) {
      woven.add(method.candidate.holderName());
      drop(method);
    }
    classes.clear();
    return woven;
  }
}
