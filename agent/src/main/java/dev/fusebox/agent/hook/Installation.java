package dev.fusebox.agent.hook;

import dev.fusebox.integrations.hook.Anchors;
import dev.fusebox.integrations.hook.HookSet;
import dev.fusebox.integrations.hook.HookedSockets;
import dev.fusebox.integrations.hook.Internals;
import dev.fusebox.integrations.hook.Libraries;
import dev.fusebox.integrations.hook.LibrarySide;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Installs sets of hooks into libraries' classes as the agent's transformer sees them. */
public final class Installation {
  private final Consumer<String> problems;
  private final Anchors anchors = new Anchors();
  private final LibrarySide librarySide;
  private final Libraries libraries;
  private final HookIndex index;
  private final HookWeaver weaver;

  /**
   * Prepares hooks.
   *
   * @param services what the constructors of a library's handlers may ask for, beside {@link
   *     Internals}, {@link Anchors}, {@link LibrarySide} and {@link HookedSockets}
   * @param problems is told of hooks that fail
   */
  public Installation(
      Instrumentation instrumentation,
      List<HookSet> sets,
      List<Object> services,
      Consumer<String> problems) {
    this.problems = problems;
    Internals internals = new Internals(instrumentation);
    librarySide = new LibrarySide(internals, anchors);
    List<Object> offered = new ArrayList<>(services);
    libraries = new Libraries(librarySide, anchors, offered, problems);
    offered.addAll(List.of(internals, anchors, librarySide, new HookedSockets(sets, libraries)));
    index = new HookIndex(sets);
    weaver = new HookWeaver(libraries);
  }

  /** Whether any hook is about a class, given its internal name and those of its supertypes. */
  public boolean wants(String name, Set<String> supertypes) {
    return !index.matches(name, supertypes).isEmpty();
  }

  /** A class with its hooks, or null if it has none. The names are internal ones. */
  public byte @Nullable [] weave(
      @Nullable ClassLoader loader, String name, Set<String> supertypes, byte[] bytes) {
    List<HookIndex.Match> matches = index.matches(name, supertypes);
    try {
      return matches.isEmpty()
          ? null
          : weaver.weave(Libraries.orPlatform(loader), name, bytes, matches);
    } catch (RuntimeException | LinkageError e) {
      failed(name.replace('/', '.'), e);
      return null;
    }
  }

  public boolean hasSitesIn(Class<?> type) {
    return weaver.hasSitesIn(type.getName());
  }

  /** Reports a class that could not take its hooks. */
  public void failed(String className, Throwable cause) {
    problems.accept("Could not hook " + className + ", so it is left alone: " + cause);
  }

  /**
   * A sentence for each library that the hooks do not fit. It runs as it is, so nothing is broken.
   */
  public List<String> notHooked() {
    return libraries.notHooked();
  }

  public Anchors anchors() {
    return anchors;
  }

  public LibrarySide librarySide() {
    return librarySide;
  }

  /**
   * Makes every hook do nothing. Calls in flight end as they began.
   *
   * @return the binary names of the classes that were hooked
   */
  public Set<String> close() {
    Set<String> hooked = weaver.close();
    anchors.close();
    return hooked;
  }
}
