package dev.fusebox.core.target;

import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.scope.FallbackScope;
import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Learns which method calls which dependency. A guarded call leaves no trace on its thread, so a
 * sample of each dependency's calls walk their stack to find the guarded methods on it.
 */
final class CallerSampler {
  /** How many of a new dependency's calls are sampled. After those, one is every few seconds. */
  static final int FIRST_SAMPLES = 8;

  private static final int MAX_FRAMES = 200;

  private final Map<String, Target> byName;

  /** The targets that are methods, by the name of their class. */
  private final Map<String, CopyOnWriteArrayList<Target>> methods = new ConcurrentHashMap<>();

  CallerSampler(Map<String, Target> byName) {
    this.byName = byName;
  }

  /** Called under the lock of {@link Targets}, as is {@link #remove}. */
  void add(Target method) {
    for (String signature : signatures(method)) {
      CopyOnWriteArrayList<Target> siblings = methods.get(className(signature));
      if (siblings == null) {
        siblings = new CopyOnWriteArrayList<>();
        methods.put(className(signature), siblings);
      }
      siblings.addIfAbsent(method);
    }
  }

  void remove(Target method) {
    for (String signature : signatures(method)) {
      List<Target> siblings = methods.get(className(signature));
      if (siblings != null && siblings.remove(method) && siblings.isEmpty()) {
        methods.remove(className(signature));
      }
    }
  }

  /** A Kotlin function may be on the stack under another name than in its source. */
  private static List<String> signatures(Target method) {
    List<String> signatures = new ArrayList<>(List.of(method.signature()));
    String owner = className(method.signature());
    for (String alias : method.aliases()) {
      // The other aliases are interfaces' methods, which many targets may share.
      if (alias.startsWith(owner + "#") || alias.startsWith(owner + "$")) {
        signatures.add(alias);
      }
    }
    return signatures;
  }

  private static String className(String signature) {
    return signature.substring(0, Math.max(0, signature.indexOf('#')));
  }

  void note(Target dependency) {
    FallbackScope fallback = FallbackScope.current();
    if (fallback != null) {
      Target method = byName.get(fallback.target());
      if (method != null) {
        method.addDependency(dependency.name(), true);
      }
    } else if (dependency.samplesLeft > 0 && !methods.isEmpty()) {
      dependency.samplesLeft--;
      sampleStack(dependency);
    }
  }

  private void sampleStack(Target dependency) {
    List<Target> callers =
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(
                frames ->
                    frames.limit(MAX_FRAMES).map(this::methodOf).filter(Objects::nonNull).toList());
    Target called = dependency;
    for (Target caller : callers) {
      if (caller != called) {
        caller.addDependency(called.name(), false);
      }
      called = caller;
    }
  }

  private @Nullable Target methodOf(StackFrame frame) {
    List<Target> candidates = methods.get(frame.getClassName());
    if (candidates == null) {
      return null;
    }
    String name = frame.getClassName() + "#" + frame.getMethodName() + "(";
    StringJoiner signature = new StringJoiner(",", name, ")");
    for (Class<?> parameter : frame.getMethodType().parameterList()) {
      signature.add(parameter.getTypeName());
    }
    for (Target candidate : candidates) {
      for (String known : signatures(candidate)) {
        if (known.startsWith(name) && TargetPattern.parse(known).matches(signature.toString())) {
          return candidate;
        }
      }
    }
    return null;
  }
}
