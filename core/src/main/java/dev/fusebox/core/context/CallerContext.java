package dev.fusebox.core.context;

import dev.fusebox.core.context.VisibleLibraries.Copy;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.scope.Scope;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows a call to another thread: its request, its context class loader, and the context of
 * each {@link ContextLibrary}. An empty context is carried like any other, so it hides whatever the
 * other thread has.
 */
public final class CallerContext {
  /** For a call that will run none of the application's code later. It changes nothing. */
  public static final CallerContext NONE =
      new CallerContext(RequestContext.NONE, null, List.of(), null);

  private static final VisibleLibraries<ContextLibrary> LIBRARIES =
      new VisibleLibraries<>(List.of(ContextLibrary.values()), ContextLibrary::linked);

  /** In place of the context of a library that could not be read. */
  private static final Object UNREAD = new Object();

  private final RequestContext request;
  private final @Nullable ClassLoader loader;
  private final List<Copy<ContextLibrary>> libraries;

  /** The context of each library; null if they all are, as they are for most calls. */
  private final @Nullable Object @Nullable [] contexts;

  private CallerContext(
      RequestContext request,
      @Nullable ClassLoader loader,
      List<Copy<ContextLibrary>> libraries,
      @Nullable Object @Nullable [] contexts) {
    this.request = request;
    this.loader = loader;
    this.libraries = libraries;
    this.contexts = contexts;
  }

  /** The context of this thread, which is calling a method of the given class. */
  public static CallerContext capture(Class<?> guarded) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<Copy<ContextLibrary>> libraries = LIBRARIES.of(guarded.getClassLoader(), loader);
    @Nullable Object[] contexts = null;
    for (int i = 0; i < libraries.size(); i++) {
      Object context = read(libraries.get(i));
      if (context != null) {
        contexts = contexts != null ? contexts : new Object[libraries.size()];
        contexts[i] = context;
      }
    }
    return new CallerContext(RequestContext.capture(), loader, libraries, contexts);
  }

  private static @Nullable Object read(Copy<ContextLibrary> copy) {
    MethodHandle[] handles = copy.handles();
    try {
      return handles == null ? UNREAD : copy.library().capture(handles);
    } catch (Throwable e) {
      copy.linked().failed(e);
      return UNREAD;
    }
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
    if (index == libraries.size()) {
      work.run();
      return;
    }
    Copy<ContextLibrary> next = libraries.get(index);
    MethodHandle[] handles = next.handles();
    Object context = contexts == null ? null : contexts[index];
    ContextLibrary.Restore restore = () -> {};
    try {
      if (handles != null && context != UNREAD) {
        restore = next.library().enter(handles, context);
      }
    } catch (Throwable e) {
      next.linked().failed(e);
    }
    try {
      enterFrom(index + 1, work);
    } finally {
      try {
        restore.run();
      } catch (Throwable e) {
        next.linked().failed(e);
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
