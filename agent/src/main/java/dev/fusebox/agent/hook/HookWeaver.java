package dev.fusebox.agent.hook;

import dev.fusebox.agent.bridge.Bridge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Writes hooks into a class's bytes. Byte Buddy loads when this class first weaves. */
final class HookWeaver {
  private final Libraries libraries;
  private final Attachments<ClassLoader, Map<String, Integer>> siteIds = new Attachments<>();
  private final List<Integer> allSites = new ArrayList<>();
  private boolean closed;

  HookWeaver(Libraries libraries) {
    this.libraries = libraries;
  }

  /** The class with the hooks of these sets that apply to it, or null if none does. */
  byte @Nullable [] weave(
      ClassLoader loader, String className, byte[] bytes, List<HookIndex.Match> matches) {
    ClassFileLocator files =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(className, bytes),
            ClassFileLocator.ForClassLoader.of(loader));
    // Lazy, so that a type in a signature need not exist: optional dependencies often do not.
    TypePool types =
        new TypePool.Default.WithLazyResolution(
            new TypePool.CacheProvider.Simple(), files, TypePool.Default.ReaderMode.FAST);
    TypeDescription type = types.describe(className).resolve();
    DynamicType.Builder<?> builder = null;
    for (HookIndex.Match match : matches) {
      Map<String, Integer> ids =
          fits(match.set(), loader, types) ? sitesIn(type, loader, match) : Map.of();
      if (!ids.isEmpty()) {
        builder = builder == null ? decorate(type, files) : builder;
        builder = builder.visit(advice(ids).on(method -> ids.containsKey(signature(method))));
      }
    }
    return builder == null ? null : builder.make(types).getBytes();
  }

  private static DynamicType.Builder<?> decorate(TypeDescription type, ClassFileLocator files) {
    return new ByteBuddy()
        .with(TypeValidation.DISABLED)
        // A class that is already loaded can gain no member.
        .with(Implementation.Context.Disabled.Factory.INSTANCE)
        .decorate(type, files);
  }

  private static Advice advice(Map<String, Integer> ids) {
    Advice.OffsetMapping siteId =
        (type, method, assigner, arguments, sort) ->
            Advice.OffsetMapping.Target.ForStackManipulation.of(
                Objects.requireNonNull(ids.get(signature(method))));
    return Advice.withCustomMapping().bind(HookAdvice.SiteId.class, siteId).to(HookAdvice.class);
  }

  private boolean fits(HookSet set, ClassLoader loader, TypePool types) {
    for (Hook hook : set.hooks()) {
      if (hook.required() && !declares(hook, types)) {
        libraries.leaveAlone(set, loader, "there is no " + hook.type() + "#" + hook.method());
      }
    }
    return !libraries.isUnfit(set, loader);
  }

  private static boolean declares(Hook hook, TypePool types) {
    TypePool.Resolution type = types.describe(hook.type());
    return type.isResolved()
        && !type.resolve().getDeclaredMethods().filter(method -> hooks(hook, method)).isEmpty();
  }

  private static boolean hooks(Hook hook, MethodDescription method) {
    return method.isMethod()
        && !method.isAbstract()
        && !method.isNative()
        && !method.isBridge()
        && hook.matches(method.getInternalName(), method.getDescriptor());
  }

  private Map<String, Integer> sitesIn(
      TypeDescription type, ClassLoader loader, HookIndex.Match match) {
    Map<String, Integer> ids = new HashMap<>();
    for (MethodDescription method : type.getDeclaredMethods()) {
      for (Hook hook : match.hooks()) {
        if (hooks(hook, method)) {
          ids.put(signature(method), site(match.set(), hook, loader, type.getName(), method));
          break;
        }
      }
    }
    return ids;
  }

  /** A method keeps its site when another agent has its class transformed again. */
  private synchronized int site(
      HookSet set, Hook hook, ClassLoader loader, String className, MethodDescription method) {
    Map<String, Integer> known = siteIds.attach(loader, new HashMap<>());
    String key = set.handlers() + " " + className + "#" + signature(method);
    Integer id = known.get(key);
    if (id == null) {
      id = Bridge.add(new HookSite(libraries, set, hook, loader, className));
      known.put(key, id);
      allSites.add(id);
      if (closed) {
        Bridge.remove(id);
      }
    }
    return id;
  }

  private static String signature(MethodDescription method) {
    return method.getInternalName() + method.getDescriptor();
  }

  /** Makes all the code that was woven do nothing. */
  synchronized void close() {
    closed = true;
    for (int id : allSites) {
      Bridge.remove(id);
    }
  }
}
