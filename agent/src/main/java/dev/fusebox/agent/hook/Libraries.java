package dev.fusebox.agent.hook;

import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The copies of hooked libraries in this JVM: the handlers of each, or that it is unfit. */
final class Libraries {
  private final Attachments<ClassLoader, Map<String, WeakReference<Handlers>>> copies =
      new Attachments<>();
  private final Attachments<ClassLoader, Set<String>> unfit = new Attachments<>();
  private final LibrarySide librarySide;
  private final Anchors anchors;
  private final List<Object> services;
  private final Consumer<String> problems;

  Libraries(
      LibrarySide librarySide, Anchors anchors, List<Object> services, Consumer<String> problems) {
    this.librarySide = librarySide;
    this.anchors = anchors;
    this.services = services;
    this.problems = problems;
  }

  /** The loader itself, or for the boot loader, which is null, one that sees its classes. */
  static ClassLoader orPlatform(@Nullable ClassLoader loader) {
    return loader == null ? ClassLoader.getPlatformClassLoader() : loader;
  }

  /** Makes the handler of a hook in a class, and anchors it there. Null if the library is unfit. */
  @Nullable Handler handler(HookSet set, Hook hook, Class<?> hooked) throws ClassNotFoundException {
    Class<?> libraryType = Class.forName(hook.type(), false, hooked.getClassLoader());
    ClassLoader loader = orPlatform(libraryType.getClassLoader());
    if (isUnfit(set, loader)) {
      return null;
    }
    try {
      Handler handler = handlers(set, libraryType).handler(hook.role(), hooked);
      anchors.keep(hooked, handler);
      return handler;
    } catch (InvocationTargetException e) {
      leaveAlone(set, loader, String.valueOf(e.getCause()));
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      leaveAlone(set, loader, e.toString());
    }
    return null;
  }

  private Handlers handlers(HookSet set, Class<?> libraryType) throws ReflectiveOperationException {
    Map<String, WeakReference<Handlers>> byClass =
        copies.attach(orPlatform(libraryType.getClassLoader()), new ConcurrentHashMap<>());
    WeakReference<Handlers> known = byClass.get(set.handlers());
    Handlers handlers = known == null ? null : known.get();
    if (handlers != null) {
      return handlers;
    }
    Constructor<?> constructor = librarySide.load(libraryType, set.handlers()).getConstructors()[0];
    Handlers made = (Handlers) constructor.newInstance(servicesFor(constructor));
    anchors.keep(libraryType, made);
    WeakReference<Handlers> winner = byClass.putIfAbsent(set.handlers(), new WeakReference<>(made));
    return winner == null ? made : Objects.requireNonNullElse(winner.get(), made);
  }

  private Object[] servicesFor(Constructor<?> constructor) {
    Class<?>[] types = constructor.getParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      arguments[i] = service(types[i]);
    }
    return arguments;
  }

  private Object service(Class<?> type) {
    for (Object service : services) {
      if (type.isInstance(service)) {
        return service;
      }
    }
    throw new IllegalArgumentException("no service is a " + type.getName());
  }

  boolean isUnfit(HookSet set, ClassLoader loader) {
    Set<String> libraries = unfit.get(loader);
    return libraries != null && libraries.contains(set.library());
  }

  void leaveAlone(HookSet set, ClassLoader loader, String reason) {
    if (unfit.attach(loader, ConcurrentHashMap.newKeySet()).add(set.library())) {
      problems.accept(
          "The hooks for "
              + set.library()
              + " do not fit this version, so it is left alone: "
              + reason);
    }
  }

  void failed(HookSet set, String className, Throwable failure) {
    problems.accept(
        "A hook for "
            + set.library()
            + " failed in "
            + className
            + ", and the call went on without it: "
            + failure);
  }
}
