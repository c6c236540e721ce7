package dev.fusebox.core.context;

import static dev.fusebox.core.context.LibraryHandles.method;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A library that keeps a context in a thread-local: how to read that context, and how to put it on
 * another thread. To support another library, add a constant.
 *
 * <p>Each constant looks up method handles once for each copy of its library, and is given them
 * back in the same order.
 */
@SuppressWarnings("ImmutableEnumChecker") // The cache never changes what a constant does.
enum ContextLibrary {
  /** It comes first, so that the libraries below have the last word on their own contexts. */
  MICROMETER("io.micrometer.context.ContextSnapshotFactory") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      MethodHandle newBuilder = method(type, "builder");
      Class<?> builder = newBuilder.type().returnType();
      Object clearing =
          method(builder, "clearMissing", boolean.class).invoke(newBuilder.invoke(), true);
      Object factory = method(builder, "build").invoke(clearing);
      MethodHandle captureAll = method(type, "captureAll", Object[].class);
      return new MethodHandle[] {
        MethodHandles.insertArguments(captureAll, 0, factory, new Object[0]),
        method(captureAll.type().returnType(), "setThreadLocals")
      };
    }
  },

  OPEN_TELEMETRY(
      "io.opentelemetry.context.Context",
      "io.opentelemetry.javaagent.shaded.io.opentelemetry.context.Context") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      return new MethodHandle[] {method(type, "current"), method(type, "makeCurrent")};
    }
  },

  GRPC("io.grpc.Context") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      return new MethodHandle[] {
        method(type, "current"), method(type, "attach"), method(type, "detach", type)
      };
    }

    @Override
    Restore enter(MethodHandle[] handles, @Nullable Object context) throws Throwable {
      Object previous = handles[1].invoke(context);
      return () -> handles[2].invoke(context, previous);
    }
  },

  /** It carries the authentication, since the caller may later put another in its context. */
  SPRING_SECURITY("org.springframework.security.core.context.SecurityContextHolder") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      MethodHandle getContext = method(type, "getContext");
      Class<?> context = getContext.type().returnType();
      MethodHandle getUser = method(context, "getAuthentication");
      return new MethodHandle[] {
        MethodHandles.filterReturnValue(getContext, getUser),
        getContext,
        method(type, "createEmptyContext"),
        method(context, "setAuthentication", getUser.type().returnType()),
        method(type, "setContext", context),
        method(type, "clearContext")
      };
    }

    @Override
    @Nullable Object capture(MethodHandle[] handles) throws Throwable {
      Object user = handles[0].invoke();
      if (user == null) {
        // Asking has left an empty context on this thread, which its child threads could share.
        handles[5].invoke();
      }
      return user;
    }

    @Override
    Restore enter(MethodHandle[] handles, @Nullable Object user) throws Throwable {
      Object previousUser = capture(handles);
      if (previousUser == null && user == null) {
        return () -> handles[5].invoke();
      } else if (previousUser == user) {
        return () -> {};
      }
      Object previous = handles[1].invoke();
      Object context = handles[2].invoke();
      handles[3].invoke(context, user);
      handles[4].invoke(context);
      return previousUser == null ? () -> handles[5].invoke() : () -> handles[4].invoke(previous);
    }
  },

  LOG4J("org.apache.logging.log4j.ThreadContext") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      return new MethodHandle[] {
        method(type, "getImmutableContext"),
        method(type, "getImmutableStack"),
        method(type, "clearAll"),
        method(type, "putAll", Map.class),
        method(type, "setStack", Collection.class)
      };
    }

    @Override
    Object capture(MethodHandle[] handles) throws Throwable {
      return new Object[] {handles[0].invoke(), handles[1].invoke()};
    }

    @Override
    Restore enter(MethodHandle[] handles, @Nullable Object context) throws Throwable {
      Object previous = capture(handles);
      set(handles, Objects.requireNonNull(context));
      return () -> set(handles, previous);
    }

    private void set(MethodHandle[] handles, Object context) throws Throwable {
      Object[] mapAndStack = (Object[]) context;
      handles[2].invoke();
      handles[3].invoke(mapAndStack[0]);
      handles[4].invoke(mapAndStack[1]);
    }
  },

  SLF4J("org.slf4j.MDC") {
    @Override
    MethodHandle[] link(Class<?> type) throws Throwable {
      return new MethodHandle[] {
        method(type, "getCopyOfContextMap"),
        method(type, "setContextMap", Map.class),
        method(type, "clear")
      };
    }

    @Override
    Restore enter(MethodHandle[] handles, @Nullable Object context) throws Throwable {
      Object previous = capture(handles);
      set(handles, context);
      return () -> set(handles, previous);
    }

    private void set(MethodHandle[] handles, @Nullable Object context) throws Throwable {
      if (context == null) {
        handles[2].invoke();
      } else {
        handles[1].invoke(context);
      }
    }
  };

  /** Gives a thread back the context that it had. */
  interface Restore {
    void run() throws Throwable;
  }

  private final LibraryHandles linked;

  ContextLibrary(String... classNames) {
    linked =
        new LibraryHandles(List.of(classNames), this::link, "its context cannot follow a call");
  }

  LibraryHandles linked() {
    return linked;
  }

  abstract MethodHandle[] link(Class<?> type) throws Throwable;

  /** Reads this thread's context. Unless it is overridden, the first handle does that. */
  @Nullable Object capture(MethodHandle[] handles) throws Throwable {
    return handles[0].invoke();
  }

  /**
   * Replaces this thread's context. Unless it is overridden, the second handle does that, and
   * returns something to close.
   */
  Restore enter(MethodHandle[] handles, @Nullable Object context) throws Throwable {
    return ((AutoCloseable) handles[1].invoke(context))::close;
  }
}
