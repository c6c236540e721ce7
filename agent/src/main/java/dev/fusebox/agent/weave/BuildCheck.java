package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.ClassFiles;
import dev.fusebox.agent.weave.classfile.ClassFilter;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.gate.GateRules;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.Rule;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * What the agent would find unusable, found from class files alone.
 *
 * @param classes how many classes were read
 * @param methods how many methods are guarded
 * @param unchecked the methods that need a class that was not given
 */
public record BuildCheck(
    int classes, int methods, List<Problem> problems, List<Problem> unchecked) {

  /**
   * Checks jars and folders.
   *
   * @param classPath further jars and folders, which are read but not checked
   * @param rules those of a config file
   * @throws IllegalArgumentException if an input cannot be read, or holds no class
   */
  public static BuildCheck of(List<Path> inputs, List<Path> classPath, List<Rule> rules) {
    ClassFiles files = new ClassFiles();
    List<ClassScan> scans = new ArrayList<>();
    inputs.forEach(input -> scans.addAll(files.add(input)));
    classPath.forEach(files::add);
    if (scans.isEmpty()) {
      throw new IllegalArgumentException("there is no class file in " + inputs + "; build first");
    }
    try {
      return check(files, scans, withFullNames(rules, files, scans));
    } finally {
      Reference.reachabilityFence(files);
    }
  }

  private static List<Rule> withFullNames(
      List<Rule> rules, ClassFiles files, List<ClassScan> scans) {
    Map<String, ClassScan> byName = new HashMap<>();
    scans.forEach(scan -> byName.put(scan.name().replace('/', '.'), scan));
    Predicate<TargetPattern> matchesAMethod =
        pattern -> {
          ClassScan scan = Objects.requireNonNull(byName.get(pattern.className()));
          return new Candidates(Hierarchy.of(files), scan, files.bytes(scan.name()))
              .methods().stream().anyMatch(method -> pattern.matches(method.signature()));
        };
    return Rule.withFullNames(
        rules, pattern -> ShortNames.resolve(pattern, byName.keySet(), matchesAMethod));
  }

  private static BuildCheck check(ClassFiles files, List<ClassScan> scans, List<Rule> rules) {
    Hierarchy hierarchy = Hierarchy.of(files);
    List<TargetPattern> patterns =
        rules.stream().filter(Rule::addsGuard).map(Rule::pattern).distinct().toList();
    List<Problem> problems = new ArrayList<>();
    List<Candidate> guarded = new ArrayList<>();
    List<Candidate> named = new ArrayList<>();
    for (ClassScan scan : scans) {
      if (ClassFilter.mayHaveAny(hierarchy, scan, patterns)) {
        byte[] bytes = files.bytes(scan.name());
        Candidates candidates = new Candidates(hierarchy, scan, bytes);
        problems.addAll(candidates.problems());
        problems.addAll(candidates.unusableInherited().values());
        named.addAll(candidates.nameable());
        candidates.methods().stream()
            .filter(method -> method.isAnnotated() || !method.isNative())
            .filter(method -> !method.settings(rules).all().isEmpty())
            .forEach(guarded::add);
      }
    }
    GateRules gates = new GateRules(rules);
    gates.check(List.of());
    List<MethodSettings> settings = gates.ofPatterns();
    named.forEach(method -> settings.add(method.settings(rules)));
    Candidate.removeImplemented(guarded);

    List<Problem> unchecked = new ArrayList<>();
    Resolutions.ofAll(guarded, rules)
        .forEach(
            (method, resolution) -> {
              if (resolution.problem() != null) {
                (resolution.lacksClass() ? unchecked : problems)
                    .add(new Problem(Problem.Kind.ANNOTATION, method.name(), resolution.problem()));
              } else if (resolution.warning() != null) {
                problems.add(
                    new Problem(Problem.Kind.ANNOTATION, method.name(), resolution.warning()));
              }
            });
    for (Rule rule : rules) {
      if (!rule.reachesAny(settings)) {
        problems.add(rule.idleProblem());
      }
    }
    return new BuildCheck(scans.size(), guarded.size(), problems, unchecked);
  }
}
