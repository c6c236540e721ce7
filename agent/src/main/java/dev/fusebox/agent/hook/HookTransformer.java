package dev.fusebox.agent.hook;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sees every class that is loaded, and hands the few that have hooks to the weaver. */
final class HookTransformer implements ClassFileTransformer {
  private static final ClassLoader AGENT = HookTransformer.class.getClassLoader();

  private final HookIndex index;
  private final Supertypes supertypes;
  private final HookWeaver weaver;
  private final Consumer<String> problems;
  private final Set<String> woven = ConcurrentHashMap.newKeySet();

  HookTransformer(HookIndex index, HookWeaver weaver, Consumer<String> problems) {
    this.index = index;
    this.supertypes = new Supertypes(index.hookedSupertypes());
    this.weaver = weaver;
    this.problems = problems;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> loaded,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (internalName == null || isAgents(loader)) {
      return null;
    }
    String name = internalName.replace('/', '.');
    if (LibrarySide.isJdk(loader) && !index.names(name)) {
      return null;
    }
    try {
      ClassLoader seeing = Libraries.orPlatform(loader);
      List<HookIndex.Match> matches = index.matches(name, hookedSupertypes(seeing, loaded, bytes));
      byte[] hooked = matches.isEmpty() ? null : weaver.weave(seeing, name, bytes, matches);
      if (hooked != null) {
        woven.add(name);
      }
      return hooked;
    } catch (RuntimeException | LinkageError e) {
      problems.accept("Could not hook " + name + ", so it is left alone: " + e);
      return null;
    }
  }

  /** Whether a class that was loaded before this transformer came needs to pass through it. */
  boolean wants(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return !isAgents(loader)
        && (index.names(type.getName())
            || (!LibrarySide.isJdk(loader)
                && !index.matches(type.getName(), supertypes.of(type)).isEmpty()));
  }

  boolean wove(Class<?> type) {
    return woven.contains(type.getName());
  }

  private static boolean isAgents(@Nullable ClassLoader loader) {
    return loader == AGENT || loader instanceof LibraryLoader;
  }

  private Set<String> hookedSupertypes(ClassLoader loader, @Nullable Class<?> type, byte[] bytes) {
    if (LibrarySide.isJdk(loader) || index.hookedSupertypes().isEmpty()) {
      return Set.of();
    }
    return type == null ? supertypes.of(loader, bytes) : supertypes.of(type);
  }
}
