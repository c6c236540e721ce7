package dev.fusebox.core.context;

import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows a call to another thread: its request, its context class loader, and the context of
 * each {@link ContextLibrary}. An empty context is carried like any other, so it hides whatever the
 * other thread has.
 */
public final class CallerContext {
  /** For a call that will run none of the application's code later. It changes nothing. */
  public static final CallerContext NONE = new CallerContext(RequestContext.NONE, null, List.of());

  private static final VisibleLibraries<ContextLibrary> LIBRARIES =
      new VisibleLibraries<>(List.of(ContextLibrary.values()), ContextLibrary::linked);

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Captured(
      ContextLibrary library, MethodHandle[] handles, @Nullable Object context) {}

  private final RequestContext request;
  private final @Nullable ClassLoader loader;
  private final List<Captured> captured;

  private CallerContext(
      RequestContext request, @Nullable ClassLoader loader, List<Captured> captured) {
    this.request = request;
    this.loader = loader;
    this.captured = captured;
  }

  /** The context of this thread, which is calling a method of the given class. */
  public static CallerContext capture(Class<?> guarded) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<VisibleLibraries.Copy<ContextLibrary>> copies =
        LIBRARIES.of(guarded.getClassLoader(), loader);
    List<Captured> captured = copies.isEmpty() ? List.of() : new ArrayList<>(copies.size());
    for (VisibleLibraries.Copy<ContextLibrary> copy : copies) {
      MethodHandle[] handles = copy.handles();
      try {
        if (handles != null) {
          captured.add(new Captured(copy.library(), handles, copy.library().capture(handles)));
        }
      } catch (Throwable e) {
        copy.linked().failed(e);
      }
    }
    return new CallerContext(RequestContext.capture(), loader, captured);
  }

  /** Runs work in this context, and then gives the thread its own back. */
  public void run(Runnable work) {
    if (this == NONE) {
      work.run();
      return;
    }
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    Scope entered = request.enter();
    try {
      setLoader(loader);
      enterFrom(0, work);
    } finally {
      entered.close();
      setLoader(own);
    }
  }

  private void enterFrom(int index, Runnable work) {
    if (index == captured.size()) {
      work.run();
      return;
    }
    Captured next = captured.get(index);
    ContextLibrary.Restore restore = () -> {};
    try {
      restore = next.library.enter(next.handles, next.context);
    } catch (Throwable e) {
      next.library.linked().failed(e);
    }
    try {
      enterFrom(index + 1, work);
    } finally {
      try {
        restore.run();
      } catch (Throwable e) {
        next.library.linked().failed(e);
      }
    }
  }

  private static void setLoader(@Nullable ClassLoader loader) {
    Thread thread = Thread.currentThread();
    try {
      if (thread.getContextClassLoader() != loader) {
        thread.setContextClassLoader(loader);
      }
    } catch (SecurityException fixed) {
      // Some of the JDK's own threads refuse any other loader.
    }
  }
}
