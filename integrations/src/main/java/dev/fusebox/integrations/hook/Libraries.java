package dev.fusebox.integrations.hook;

import dev.fusebox.core.Log;
import java.lang.ref.WeakReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tracks each hooked library once for every class loader that has it. It holds the library's
 * handlers, or the fact that the hooks do not fit that version.
 */
public final class Libraries {
  private static final int MAX_LISTED = 100;

  /** One library in one class loader. It holds the library's handlers only weakly. */
  private static final class Copy {
    private final List<WeakReference<Handler>> lent = new ArrayList<>();
    volatile WeakReference<Handlers> handlers = new WeakReference<>(null);
    volatile boolean unfit;

    /** Threads that race each make the handlers, and all use those of the first. */
    synchronized Handlers adopt(Handlers made) {
      Handlers first = handlers.get();
      if (first != null) {
        return first;
      }
      handlers = new WeakReference<>(made);
      return made;
    }

    synchronized WeakReference<Handler> lend(Handler handler) {
      for (Iterator<WeakReference<Handler>> each = lent.iterator(); each.hasNext(); ) {
        if (each.next().refersTo(null)) {
          each.remove();
        }
      }
      WeakReference<Handler> reference = new WeakReference<>(unfit ? null : handler);
      lent.add(reference);
      return reference;
    }

    /** Takes back every handler. Returns false if that has been done before. */
    synchronized boolean giveUp() {
      for (WeakReference<Handler> reference : lent) {
        reference.clear();
      }
      boolean first = !unfit;
      unfit = true;
      return first;
    }
  }

  private final Attachments<ClassLoader, Map<String, Copy>> copies = new Attachments<>();
  private final Set<String> notHooked = ConcurrentHashMap.newKeySet();
  private final LibrarySide librarySide;
  private final Anchors anchors;
  private final List<Object> services;
  private final Consumer<String> problems;

  public Libraries(
      LibrarySide librarySide, Anchors anchors, List<Object> services, Consumer<String> problems) {
    this.librarySide = librarySide;
    this.anchors = anchors;
    this.services = services;
    this.problems = problems;
  }

  /** The loader itself, or for the boot loader, which is null, one that sees its classes. */
  public static ClassLoader orPlatform(@Nullable ClassLoader loader) {
    return loader == null ? ClassLoader.getPlatformClassLoader() : loader;
  }

  /**
   * Makes the handler of a hook in a class, and anchors it there. The reference is empty once the
   * library has been found unfit, even if that happens later, so no library stays half hooked.
   */
  public WeakReference<Handler> handler(HookSet set, Hook hook, Class<?> hooked)
      throws ClassNotFoundException {
    Class<?> libraryType = Class.forName(hook.type(), false, hooked.getClassLoader());
    ClassLoader loader = orPlatform(libraryType.getClassLoader());
    Copy copy = copy(set, loader);
    try {
      if (!copy.unfit) {
        Handler handler = handlers(set, copy, libraryType).handler(hook.role(), hooked);
        anchors.keep(hooked, handler);
        return copy.lend(handler);
      }
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      leaveAlone(set, loader, e);
    }
    return new WeakReference<>(null);
  }

  /**
   * Whether the hooks fit the copy of a library that this class is part of. A client connects
   * before its first hooked call, so this makes the checks that would otherwise wait for that call.
   */
  boolean fits(HookSet set, Class<?> member) {
    ClassLoader loader = orPlatform(member.getClassLoader());
    Copy copy = copy(set, loader);
    try {
      if (!copy.unfit) {
        // Loading a hooked class has the weaver look for every hooked method.
        Class<?> libraryType = Class.forName(set.hooks().get(0).type(), false, loader);
        if (!copy.unfit) {
          handlers(set, copy, libraryType);
        }
      }
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      leaveAlone(set, loader, e);
    }
    return !copy.unfit;
  }

  private Copy copy(HookSet set, ClassLoader loader) {
    Map<String, Copy> byLibrary = copies.attach(loader, new ConcurrentHashMap<>());
    Copy fresh = new Copy();
    return Objects.requireNonNullElse(byLibrary.putIfAbsent(set.library(), fresh), fresh);
  }

  private Handlers handlers(HookSet set, Copy copy, Class<?> libraryType)
      throws ReflectiveOperationException {
    Handlers known = copy.handlers.get();
    if (known != null) {
      return known;
    }
    Constructor<?> constructor = librarySide.load(libraryType, set.handlers()).getConstructors()[0];
    Handlers made = (Handlers) constructor.newInstance(servicesFor(constructor));
    anchors.keep(libraryType, made);
    return copy.adopt(made);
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

  public boolean isUnfit(HookSet set, ClassLoader loader) {
    return copy(set, loader).unfit;
  }

  private void leaveAlone(HookSet set, ClassLoader loader, Throwable cause) {
    leaveAlone(
        set,
        loader,
        String.valueOf(cause instanceof InvocationTargetException ? cause.getCause() : cause));
  }

  public void leaveAlone(HookSet set, ClassLoader loader, String reason) {
    if (copy(set, loader).giveUp()) {
      String message =
          set.library()
              + (set.socketUsers().isEmpty() ? " is left alone" : " appears as a tcp: target")
              + ", since the hooks do not fit it: "
              + reason;
      if (notHooked.size() < MAX_LISTED && notHooked.add(message)) {
        Log.warn(message);
      }
    }
  }

  public List<String> notHooked() {
    return notHooked.stream().sorted().toList();
  }

  public void failed(HookSet set, String className, Throwable failure) {
    problems.accept(
        "A hook for "
            + set.library()
            + " failed in "
            + className
            + ", and the call went on without it: "
            + failure);
  }
}
