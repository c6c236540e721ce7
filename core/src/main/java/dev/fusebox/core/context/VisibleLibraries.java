package dev.fusebox.core.context;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The context libraries that a guarded class or its caller can see. The two differ when a web
 * application calls a library that its server has loaded. The search is slow, so it is cached, with
 * weak references only.
 */
final class VisibleLibraries {
  private static final int MAX_CACHED = 64;
  private static final List<VisibleLibraries> CACHE = new CopyOnWriteArrayList<>();

  /** One application's copy of a library. */
  record Copy(ContextLibrary library, WeakReference<Class<?>> type) {}

  private final WeakReference<ClassLoader> guarded;
  private final WeakReference<ClassLoader> caller;
  private final List<Copy> copies = new ArrayList<>();

  private VisibleLibraries(ClassLoader guarded, ClassLoader caller) {
    this.guarded = new WeakReference<>(guarded);
    this.caller = new WeakReference<>(caller);
    Set<Class<?>> seen = new LinkedHashSet<>();
    for (ContextLibrary library : ContextLibrary.values()) {
      for (String name : library.classNames) {
        for (ClassLoader loader : List.of(guarded, caller)) {
          try {
            Class<?> type = Class.forName(name, false, loader);
            if (seen.add(type)) {
              copies.add(new Copy(library, new WeakReference<>(type)));
            }
          } catch (ClassNotFoundException | LinkageError | IllegalStateException absent) {
            // The loader lacks this library, or belongs to an application that has been stopped.
          }
        }
      }
    }
  }

  static List<Copy> of(@Nullable ClassLoader ofGuardedClass, @Nullable ClassLoader ofCaller) {
    ClassLoader guarded =
        ofGuardedClass == null ? ClassLoader.getPlatformClassLoader() : ofGuardedClass;
    ClassLoader caller = ofCaller == null ? guarded : ofCaller;
    for (VisibleLibraries known : CACHE) {
      if (known.guarded.refersTo(guarded) && known.caller.refersTo(caller)) {
        return known.copies;
      }
    }
    VisibleLibraries found = new VisibleLibraries(guarded, caller);
    synchronized (CACHE) {
      if (CACHE.size() == MAX_CACHED) {
        CACHE.remove(0);
      }
      CACHE.add(found);
    }
    return found.copies;
  }
}
