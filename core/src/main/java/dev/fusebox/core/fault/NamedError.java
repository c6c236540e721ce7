package dev.fusebox.core.fault;

import dev.fusebox.control.Event;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.core.metrics.EventLog;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Makes the exception that a fault names. No class is initialised unless it is a Throwable. */
final class NamedError {
  private final String name;
  private final String faultId;
  private final WeakReference<Class<?>> found;
  private final EventLog events;
  private final AtomicBoolean reported = new AtomicBoolean();

  /** Refuses a name that no loader knows, or that is not an exception which can be made. */
  NamedError(String name, Iterable<ClassLoader> loaders, String faultId, EventLog events) {
    this.name = name;
    this.faultId = faultId;
    this.events = events;
    found = new WeakReference<>(find(name, loaders));
  }

  private static Class<?> find(String name, Iterable<ClassLoader> loaders) {
    for (ClassLoader loader : loaders) {
      Class<?> type = load(name, loader);
      if (type == null) {
        continue;
      }
      if (!Throwable.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException("error: " + name + " is not a Throwable");
      }
      if (Modifier.isAbstract(type.getModifiers())) {
        throw new IllegalArgumentException("error: " + name + " is abstract; name a subclass");
      }
      return type;
    }
    throw new IllegalArgumentException(
        "error: the application has no class "
            + name
            + "; give the full name, such as java.io.IOException or com.acme.Orders.NotFound");
  }

  private static @Nullable Class<?> load(String name, @Nullable ClassLoader loader) {
    for (String binaryName : ShortNames.binaryNames(name)) {
      try {
        return Class.forName(binaryName, false, loader);
      } catch (ClassNotFoundException | LinkageError e) {
        // A dot in the name may yet be that of a nested class.
      }
    }
    return null;
  }

  /** A new exception, of the loader's own class if it has one; null if none can be made. */
  @Nullable Throwable make(@Nullable ClassLoader loader) {
    Class<?> own = load(name, loader);
    Class<?> type = own == null ? found.get() : own;
    Throwable made =
        type != null && Throwable.class.isAssignableFrom(type) ? construct(type) : null;
    if (made == null && reported.compareAndSet(false, true)) {
      events.add(
          null,
          Event.Type.PROBLEM,
          "Fault " + faultId + " cannot construct " + name + ", so it throws the natural error.");
    }
    return made;
  }

  /** Tries the constructor that takes a message, and then the others, shortest first. */
  private @Nullable Throwable construct(Class<?> type) {
    Constructor<?>[] constructors = type.getDeclaredConstructors();
    Arrays.sort(constructors, Comparator.comparingInt(NamedError::awkwardness));
    for (Constructor<?> constructor : constructors) {
      Object[] arguments =
          Arrays.stream(constructor.getParameterTypes()).map(this::argument).toArray();
      try {
        if (constructor.trySetAccessible()) {
          return (Throwable) constructor.newInstance(arguments);
        }
      } catch (ReflectiveOperationException | LinkageError e) {
        // It did not like these arguments, but the next one may.
      }
    }
    return null;
  }

  private static int awkwardness(Constructor<?> constructor) {
    Class<?>[] parameters = constructor.getParameterTypes();
    return parameters.length == 1 && parameters[0] == String.class ? -1 : parameters.length;
  }

  private @Nullable Object argument(Class<?> type) {
    if (type == String.class) {
      return Injection.message(faultId);
    }
    if (type.isAssignableFrom(IOException.class) && type != Object.class) {
      return new IOException(Injection.message(faultId));
    }
    if (type == Duration.class) {
      return Duration.ZERO;
    }
    // Zero, false or null, as the type has it.
    return Array.get(Array.newInstance(type, 1), 0);
  }
}
