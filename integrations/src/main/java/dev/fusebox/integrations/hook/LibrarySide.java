package dev.fusebox.integrations.hook;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Loads code of the agent that is written against a library's types, once for each copy of the
 * library. Such code has a package to itself: the whole package is defined by a loader that sees
 * both the library and the agent, and that lives as long as the library or until a detach.
 */
public final class LibrarySide {
  private final Internals internals;
  private final Anchors anchors;
  private final Attachments<ClassLoader, Map<String, WeakReference<LibraryLoader>>> loaders =
      new Attachments<>();

  public LibrarySide(Internals internals, Anchors anchors) {
    this.internals = internals;
    this.anchors = anchors;
  }

  /**
   * Loads a class beside a library. Hold the result, and its instances, only through {@link
   * Anchors}. For a type of the JDK the result is the agent's own class.
   *
   * @param libraryType any class of the library
   * @throws ReflectiveOperationException if the class uses something that the library lacks
   */
  public Class<?> load(Class<?> libraryType, String className) throws ReflectiveOperationException {
    ClassLoader library = libraryType.getClassLoader();
    if (isJdk(library)) {
      return Class.forName(className, false, LibrarySide.class.getClassLoader());
    }
    LibraryLoader loader =
        loaderFor(libraryType, className.substring(0, className.lastIndexOf('.')));
    Linkage.check(loader, className);
    return loader.loadClass(className);
  }

  static boolean isJdk(@Nullable ClassLoader loader) {
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  private synchronized LibraryLoader loaderFor(Class<?> libraryType, String packageName) {
    Map<String, WeakReference<LibraryLoader>> byPackage =
        loaders.attach(libraryType.getClassLoader(), new ConcurrentHashMap<>());
    WeakReference<LibraryLoader> known = byPackage.get(packageName);
    LibraryLoader loader = known == null ? null : known.get();
    if (loader == null) {
      loader = new LibraryLoader(libraryType.getClassLoader(), packageName, internals);
      anchors.keep(libraryType, loader);
      byPackage.put(packageName, new WeakReference<>(loader));
    }
    return loader;
  }
}
