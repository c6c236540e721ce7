package dev.fusebox.core.context;

import java.lang.invoke.MethodHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of some libraries a guarded class or its caller can see. The two differ when a web
 * application calls a library that its server has loaded. The search is slow, so it is cached, with
 * weak references only.
 */
final class VisibleLibraries<L> {
  private static final int MAX_CACHED = 64;

  /** One application's copy of a library. The library's own class keeps the handles alive. */
  record Copy<L>(L library, LibraryHandles linked, WeakReference<MethodHandle[]> found) {
    /** Null if the application has gone, or its version does not fit. */
    MethodHandle @Nullable [] handles() {
      MethodHandle[] handles = found.get();
      return handles == null || handles.length == 0 ? null : handles;
    }
  }

  private record Search<L>(
      WeakReference<ClassLoader> guarded, WeakReference<ClassLoader> caller, List<Copy<L>> found) {}

  private final List<Search<L>> cache = new CopyOnWriteArrayList<>();
  private final List<L> libraries;
  private final Function<L, LibraryHandles> handlesOf;

  VisibleLibraries(List<L> libraries, Function<L, LibraryHandles> handlesOf) {
    this.libraries = libraries;
    this.handlesOf = handlesOf;
  }

  List<Copy<L>> of(@Nullable ClassLoader ofGuardedClass, @Nullable ClassLoader ofCaller) {
    ClassLoader guarded =
        ofGuardedClass == null ? ClassLoader.getPlatformClassLoader() : ofGuardedClass;
    ClassLoader caller = ofCaller == null ? guarded : ofCaller;
    for (Search<L> known : cache) {
      if (known.guarded.refersTo(guarded) && known.caller.refersTo(caller)) {
        return known.found;
      }
    }
    List<Copy<L>> found = search(List.of(guarded, caller));
    synchronized (cache) {
      if (cache.size() == MAX_CACHED) {
        cache.remove(0);
      }
      cache.add(new Search<>(new WeakReference<>(guarded), new WeakReference<>(caller), found));
    }
    return found;
  }

  private List<Copy<L>> search(List<ClassLoader> loaders) {
    List<Copy<L>> copies = new ArrayList<>();
    Set<Class<?>> seen = new HashSet<>();
    for (L library : libraries) {
      LibraryHandles linked = handlesOf.apply(library);
      for (String name : linked.classNames) {
        for (ClassLoader loader : loaders) {
          try {
            Class<?> type = Class.forName(name, false, loader);
            if (seen.add(type)) {
              copies.add(new Copy<>(library, linked, new WeakReference<>(linked.get(type))));
            }
          } catch (ClassNotFoundException | LinkageError | IllegalStateException absent) {
            // The loader lacks this library, or belongs to an application that has been stopped.
          }
        }
      }
    }
    return copies;
  }
}
