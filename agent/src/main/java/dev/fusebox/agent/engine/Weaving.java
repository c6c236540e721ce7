package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.agent.hook.Installation;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.Log;
import dev.fusebox.core.settings.Rule;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Weaves loaded classes when rules or faults come to name their methods, and restores them after.
 * Its lock puts changes in order; a thread that is loading a class never takes it.
 */
final class Weaving {
  private final Instrumentation instrumentation;
  private final LoadedClasses loaded;
  private final WovenMethods methods;
  private final Installation hooks;
  private final Transformer transformer;
  private boolean running;

  Weaving(
      Instrumentation instrumentation,
      LoadedClasses loaded,
      WovenMethods methods,
      Installation hooks) {
    this.instrumentation = instrumentation;
    this.loaded = loaded;
    this.methods = methods;
    this.hooks = hooks;
    this.transformer = new Transformer(methods, hooks);
  }

  /** Weaves the classes that are loaded, and from now on those that load. */
  synchronized void start() {
    running = true;
    instrumentation.addTransformer(transformer, true);
    List<Class<?>> found = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (instrumentation.isModifiableClass(type) && transformer.wants(type)) {
        found.add(type);
      }
    }
    retransform(found);
    // Guards' code would load it inside the transformer, and its first uses would have no hooks.
    Class.forName(Object.class.getModule(), "java.util.concurrent.CompletableFuture");
  }

  /**
   * Hooks the JDK's classes that the transformer's own work has loaded. The JVM does not offer a
   * class to a transformer that is already running on the same thread.
   */
  synchronized void hookMissedClasses() {
    if (running && transformer.takeHasWoven()) {
      List<Class<?>> missed = new ArrayList<>();
      for (Class<?> type : instrumentation.getInitiatedClasses(null)) {
        if (transformer.hasMissed(type)) {
          missed.add(type);
        }
      }
      retransform(missed);
    }
  }

  synchronized void setRules(List<Rule> rules) {
    want(new RulesAndFaults(rules, methods.wanted().faults));
  }

  /** The patterns are read under the lock, so that the latest change is the one that stands. */
  synchronized void setFaults(Supplier<Set<TargetPattern>> patterns) {
    want(new RulesAndFaults(methods.wanted().rules, patterns.get()));
  }

  private void want(RulesAndFaults next) {
    Set<TargetPattern> added = new LinkedHashSet<>(next.patterns);
    added.removeAll(methods.wanted().patterns);
    Set<String> thinned = methods.want(next);
    if (!running) {
      return;
    }
    Set<Class<?>> changed = new LinkedHashSet<>(loaded.named(thinned));
    for (Class<?> type : loaded.mayMatch(added)) {
      String name = LoadedClasses.internalName(type);
      // The methods of a generated class can be seen only by transforming it.
      if (Hierarchy.of(type.getClassLoader()).scan(name) == null
          || LoadedClasses.methods(type.getClassLoader(), name).stream().anyMatch(methods::lacks)) {
        changed.add(type);
      }
    }
    retransform(new ArrayList<>(changed));
  }

  private void retransform(List<Class<?>> types) {
    if (types.isEmpty()) {
      return;
    }
    // Supertypes first, so that generated ones are known by the time their subtypes ask for them.
    types.sort(Comparator.comparingInt(Weaving::depth));
    loaded.retransform(
        types,
        (type, cause) -> {
          if (methods.hasSitesIn(type)) {
            methods.fail(Hierarchy.of(type.getClassLoader()), type.getName(), cause);
          } else if (hooks.hasSitesIn(type)) {
            hooks.failed(type.getName(), cause);
          }
        });
  }

  private static int depth(Class<?> type) {
    int depth = type.getSuperclass() == null ? 0 : depth(type.getSuperclass());
    for (Class<?> face : type.getInterfaces()) {
      depth = Math.max(depth, depth(face));
    }
    return depth + 1;
  }

  /** Restores every class that has guards or hooks. */
  synchronized void close() {
    running = false;
    instrumentation.removeTransformer(transformer);
    Set<String> woven = new HashSet<>(methods.close());
    woven.addAll(hooks.close());
    loaded.retransform(
        loaded.named(woven),
        (type, cause) -> Log.warn(type.getName() + " keeps its idle advice: " + cause));
  }
}
