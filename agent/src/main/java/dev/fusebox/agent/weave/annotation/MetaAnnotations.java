package dev.fusebox.agent.weave.annotation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/** Finds the annotations that composed ones carry, at any depth, as one class loader sees them. */
public final class MetaAnnotations {
  private final Source source;
  private final Map<String, AnnotationType> types = new ConcurrentHashMap<>();

  /** Where the declarations of annotations come from. Names are internal names. */
  public interface Source {
    @Nullable ClassReader reader(String name);

    /** Whether the annotation of this name is one of Fusebox's, or carries one. */
    boolean carriesOurs(String name);
  }

  /**
   * An annotation that applies.
   *
   * @param depth through how many composed annotations it was reached
   */
  public record Found(AnnotationUse use, int depth) {}

  /** An annotation to look at, and how it was reached. */
  private record Step(
      AnnotationUse use, List<String> path, Map<String, Map<String, String>> overrides) {}

  public MetaAnnotations(Source source) {
    this.source = source;
  }

  /** The annotations that were written, and then all that they carry, nearest first. */
  public List<Found> all(List<AnnotationUse> written) {
    return find(written, false);
  }

  /** As {@link #all}, but it reads only the declarations that lead to a Fusebox annotation. */
  List<Found> towardsOurs(List<AnnotationUse> written) {
    return find(written, true);
  }

  private List<Found> find(List<AnnotationUse> written, boolean onlyOurs) {
    List<Step> steps = new ArrayList<>();
    add(written, List.of(), Map.of(), steps);
    List<Found> found = new ArrayList<>();
    Set<Map.Entry<String, Map<String, String>>> seen = new HashSet<>();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      AnnotationUse use = step.use;
      // Two composed annotations may lead to the same one, which then applies once.
      if (!seen.add(Map.entry(use.type(), use.attributes())) && !step.path.isEmpty()) {
        continue;
      }
      found.add(new Found(use, step.path.size()));
      boolean worthReading =
          !Declarations.isOurs(use.type())
              && !use.type().startsWith("java/")
              && !use.type().startsWith("kotlin/")
              && (!onlyOurs || source.carriesOurs(use.type()));
      if (worthReading && !step.path.contains(use.type())) {
        descend(step, steps);
      }
    }
    return found;
  }

  private void descend(Step step, List<Step> into) {
    AnnotationType type = types.get(step.use.type());
    if (type == null) {
      type = new AnnotationType(source.reader(step.use.type()));
      types.put(step.use.type(), type);
    }
    Map<String, Map<String, String>> overrides = type.overrides(step.use);
    for (Map.Entry<String, Map<String, String>> nearer : step.overrides.entrySet()) {
      overrides.put(
          nearer.getKey(),
          over(overrides.getOrDefault(nearer.getKey(), Map.of()), nearer.getValue()));
    }
    List<String> path = new ArrayList<>(step.path);
    path.add(step.use.type());
    add(type.carried(), path, overrides, into);
  }

  private static void add(
      List<AnnotationUse> uses,
      List<String> path,
      Map<String, Map<String, String>> overrides,
      List<Step> into) {
    for (AnnotationUse use : uses) {
      Map<String, String> attributes =
          over(use.attributes(), overrides.getOrDefault(use.type(), Map.of()));
      into.add(new Step(new AnnotationUse(use.type(), attributes, List.of()), path, overrides));
      add(use.nested(), path, overrides, into);
    }
  }

  private static Map<String, String> over(Map<String, String> under, Map<String, String> above) {
    Map<String, String> both = new HashMap<>(under);
    both.putAll(above);
    return both;
  }
}
