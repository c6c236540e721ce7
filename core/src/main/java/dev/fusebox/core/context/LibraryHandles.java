package dev.fusebox.core.context;

import dev.fusebox.core.Log;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;

/**
 * The method handles through which the agent uses one of the application's libraries, for each copy
 * of it. They are cached on the library's own class as a plain array, so the cache keeps neither
 * the application's class loader nor the agent's alive.
 */
final class LibraryHandles extends ClassValue<MethodHandle[]> {
  /** Looks up the handles, starting from the class through which the library is used. */
  interface Linker {
    MethodHandle[] link(Class<?> type) throws Throwable;
  }

  /** The class through which the library is used, under each name that it may have. */
  final List<String> classNames;

  private final Linker linker;
  private final String loss;
  private volatile boolean warned;

  /**
   * Links nothing yet.
   *
   * @param loss what the user goes without if the library fails
   */
  LibraryHandles(List<String> classNames, Linker linker, String loss) {
    this.classNames = classNames;
    this.linker = linker;
    this.loss = loss;
  }

  /** There are no handles for a version that does not fit. */
  @Override
  protected MethodHandle[] computeValue(Class<?> type) {
    try {
      return linker.link(type);
    } catch (Throwable unfit) {
      failed(unfit);
      return new MethodHandle[0];
    }
  }

  /** Reports the library's first failure. The call goes on without it. */
  void failed(Throwable cause) {
    if (!warned) {
      warned = true;
      Log.warn(classNames.get(0) + " failed, so " + loss + ": " + cause);
    }
  }

  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters)
      throws ReflectiveOperationException {
    return MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters)).asFixedArity();
  }
}
