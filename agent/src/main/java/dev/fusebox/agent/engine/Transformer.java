package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.agent.engine.family.TestDoubles;
import dev.fusebox.agent.hook.Installation;
import dev.fusebox.agent.weave.Candidates;
import dev.fusebox.agent.weave.Descriptions;
import dev.fusebox.agent.weave.classfile.ClassFilter;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.inline.GuardAdvice;
import dev.fusebox.agent.weave.inline.Inliner;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sees every class as it is loaded or transformed again, and weaves guards and hooks into the few
 * that need them. Most are passed over by name, and the others are scanned once.
 */
final class Transformer implements ClassFileTransformer {
  private static final ClassLoader AGENT = Transformer.class.getClassLoader();

  private final WovenMethods methods;
  private final Installation hooks;

  /** The internal names of the JDK's classes that have hooks, and have passed through here. */
  private final Set<String> jdkClassesSeen = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean hasWoven = new AtomicBoolean();

  Transformer(WovenMethods methods, Installation hooks) {
    this.methods = methods;
    this.hooks = hooks;
    // Links the path that the JDK's classes take, before one that it needs can take it.
    transform(Object.class.getModule(), null, "java/lang/Object", null, null, new byte[0]);
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (loader == AGENT) {
      return null;
    }
    String name = internalName != null ? internalName : ClassScan.of(bytes).name();
    if (loader == null && hooks.wants(name, Set.of())) {
      jdkClassesSeen.add(name);
    }
    byte[] woven = weave(module, loader, name, redefined != null, bytes);
    if (woven != null) {
      hasWoven.set(true);
    }
    return woven;
  }

  private byte @Nullable [] weave(
      Module module, @Nullable ClassLoader loader, String name, boolean redefined, byte[] bytes) {
    if (!needsScan(module, loader, name)) {
      return hooks.weave(loader, name, Set.of(), bytes);
    }
    Hierarchy hierarchy = Hierarchy.of(loader);
    ClassScan scan = hierarchy.define(bytes);
    byte[] hooked = hooks.weave(loader, name, hierarchy.notableSupertypes(scan), bytes);
    if (!ClassFilter.mayHaveAny(hierarchy, scan, methods.wanted().patterns)) {
      return hooked;
    }
    byte[] guarded = guard(hierarchy, scan, Objects.requireNonNullElse(hooked, bytes), redefined);
    return guarded != null ? guarded : hooked;
  }

  /** Whether a class that was loaded before this transformer came needs to pass through it. */
  boolean wants(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String name = LoadedClasses.internalName(type);
    if (!needsScan(type.getModule(), loader, name)) {
      return loader != AGENT && hooks.wants(name, Set.of());
    }
    Hierarchy hierarchy = Hierarchy.of(loader);
    ClassScan scan = hierarchy.scan(name);
    // The bytes of a generated class can be seen only by transforming it.
    return scan == null
        || hooks.wants(name, hierarchy.notableSupertypes(scan))
        || ClassFilter.mayHaveAny(hierarchy, scan, methods.wanted().patterns);
  }

  /** Whether it has changed a class since this was last asked. */
  boolean takeHasWoven() {
    return hasWoven.getAndSet(false);
  }

  /** Whether a class of the JDK has hooks, and has never passed through this transformer. */
  boolean hasMissed(Class<?> type) {
    String name = LoadedClasses.internalName(type);
    return hooks.wants(name, Set.of()) && !jdkClassesSeen.contains(name);
  }

  private boolean needsScan(Module module, @Nullable ClassLoader loader, String name) {
    return LoadedClasses.isApplications(module, loader, name)
        && ClassFilter.needsScan(name, methods.wanted().patterns);
  }

  private byte @Nullable [] guard(
      Hierarchy hierarchy, ClassScan scan, byte[] bytes, boolean redefined) {
    String name = scan.name().replace('/', '.');
    try {
      Candidates candidates = new Candidates(hierarchy, scan, bytes);
      Map<String, Integer> ids =
          methods.admit(hierarchy, name, candidates, new Descriptions(hierarchy, candidates));
      if (redefined && TestDoubles.areWovenInto(bytes)) {
        methods.markMockable(hierarchy, name);
      }
      return ids.isEmpty() ? null : Inliner.weave(bytes, new GuardAdvice(), ids);
    } catch (RuntimeException | LinkageError e) {
      methods.fail(hierarchy, name, e);
      return null;
    }
  }
}
