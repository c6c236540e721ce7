package dev.fusebox.core.guard.retry;

import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.reflect.Fields;
import dev.fusebox.core.reflect.TypeNames;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Finds an argument that can be used only once: a source that reading uses up, or a sink that is
 * written to. A second attempt or a fallback would get what the failed body left of it.
 *
 * <p>It goes by the classes of the objects that were passed, so it also finds one that is declared
 * as {@code Object}, or is inside an array, a collection or another object. It runs only after a
 * failure, and a call that succeeds pays nothing for it.
 */
public final class SingleUseArguments {
  private static final int MAX_OBJECTS = 100_000;

  /** How many fields deep it looks. Beyond that lie the services that an argument refers to. */
  private static final int MAX_DEPTH = 3;

  /** These count wherever they are found. */
  private static final TypeNames STREAMS =
      new TypeNames(
          "java.io.InputStream",
          "java.io.OutputStream",
          "java.io.Reader",
          "java.io.Writer",
          "java.io.DataInput",
          "java.io.DataOutput",
          "java.lang.Readable",
          "java.nio.Buffer",
          "java.nio.channels.Channel",
          "java.nio.file.DirectoryStream",
          "java.sql.ResultSet",
          "java.util.Enumeration",
          "java.util.Iterator",
          "java.util.Spliterator",
          "java.util.stream.BaseStream",
          "javax.xml.stream.XMLStreamReader",
          "javax.xml.stream.XMLStreamWriter",
          "javax.xml.stream.XMLEventWriter",
          "com.fasterxml.jackson.core.JsonGenerator",
          "com.fasterxml.jackson.core.JsonParser",
          "tools.jackson.core.JsonGenerator",
          "tools.jackson.core.JsonParser",
          "io.netty.buffer.ByteBuf",
          "okio.Sink",
          "okio.Source",
          "org.springframework.core.io.InputStreamResource",
          "org.springframework.core.io.buffer.DataBuffer");

  /** These count unless they are in a field, where they are mostly an object's own machinery. */
  private static final TypeNames SINKS =
      new TypeNames(
          "java.lang.Appendable",
          "java.net.Socket",
          "java.security.MessageDigest",
          "java.security.Signature",
          "java.util.Formatter",
          "java.util.StringJoiner",
          "java.util.concurrent.Flow$Subscriber",
          "java.util.function.BiConsumer",
          "java.util.function.Consumer",
          "java.util.function.DoubleConsumer",
          "java.util.function.IntConsumer",
          "java.util.function.LongConsumer",
          "java.util.zip.Checksum",
          "javax.crypto.Cipher",
          "javax.crypto.Mac",
          "javax.xml.transform.stream.StreamResult",
          "javax.xml.transform.stream.StreamSource",
          "com.sun.net.httpserver.HttpExchange",
          "jakarta.servlet.ServletResponse",
          "javax.servlet.ServletResponse",
          "io.grpc.stub.StreamObserver",
          "org.reactivestreams.Subscriber",
          "org.springframework.jdbc.core.RowCallbackHandler",
          "org.xml.sax.ContentHandler",
          "org.xml.sax.InputSource",
          "reactor.core.publisher.FluxSink",
          "reactor.core.publisher.Sinks$Many");

  private static final TypeNames REQUESTS =
      new TypeNames(
          "jakarta.servlet.http.HttpServletRequest", "javax.servlet.http.HttpServletRequest");

  private record Visit(Object object, int depth) {}

  private final Lookup guarded;
  private final Queue<Visit> pending = new ArrayDeque<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private SingleUseArguments(Lookup guarded) {
    this.guarded = guarded;
  }

  /** Whether every object of the class with this binary name can be used only once. */
  private static boolean isNamed(String binaryName) {
    return STREAMS.names(binaryName) || SINKS.names(binaryName);
  }

  /** Says what an argument of this class means for a method, and what to do about it. */
  private static String explain(String className) {
    return "it takes a "
        + className
        + ", which can be used only once, so a call whose body has run is neither retried nor"
        + " answered by a fallback; pass the data itself or a Supplier that opens it afresh, or"
        + " move the guard to the caller that opens it (a fallback for refusals alone takes"
        + " on = RejectedException.class)";
  }

  /** Whether a class is a stream, a reader, a channel, an iterator, a buffer or the like. */
  public static boolean isStream(Class<?> type) {
    return STREAMS.includes(type);
  }

  /** Whether a body that has run may have used up an argument. If so, that is listed. */
  public static boolean isAmongArguments(Invocation invocation) {
    Class<?> found = find(invocation.args, invocation.links.body().descriptor(), invocation.caller);
    if (found != null) {
      invocation.method.listProblem(explain(found.getName()));
    }
    return found != null;
  }

  /**
   * Warns of a parameter whose declared type can be used only once. The method stays usable, since
   * a retry and a fallback still act on a call that has not reached its body.
   */
  public static void warnOfParameters(GuardedMethod method) {
    for (String type : method.parameterTypes()) {
      // The commonest parameter is spared the reading of class files.
      for (String name :
          type.equals("java.lang.String") ? List.<String>of() : method.withSupertypes(type)) {
        if (isNamed(name)) {
          method.warn(explain(type));
          return;
        }
      }
    }
  }

  /**
   * The class of something among the arguments that can be used only once, or null.
   *
   * @param descriptor the method's, as in a class file
   * @param guarded the access of the method's class
   */
  static @Nullable Class<?> find(@Nullable Object[] args, String descriptor, Lookup guarded) {
    // A LinkedList is mostly just a list, so for it the declared type decides.
    String parameters = descriptor.substring(0, descriptor.indexOf(')'));
    boolean takesQueue =
        parameters.contains("Ljava/util/Queue;") || parameters.contains("Ljava/util/Deque;");
    SingleUseArguments search = new SingleUseArguments(guarded);
    for (Object argument : args) {
      if (takesQueue && argument instanceof Queue) {
        return argument.getClass();
      }
      search.add(argument, 0);
    }
    return search.run();
  }

  private @Nullable Class<?> run() {
    for (Visit visit = pending.poll(); visit != null; visit = pending.poll()) {
      Object object = visit.object;
      try {
        if (isStream(object.getClass()) || (visit.depth == 0 && isUsedUpWhenPassed(object))) {
          return object.getClass();
        }
        addContents(object, visit.depth);
      } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
        // Another thread is changing it, or a class that it names is missing. Look at the rest.
      }
    }
    return null;
  }

  private static boolean isUsedUpWhenPassed(Object object) throws ReflectiveOperationException {
    if (REQUESTS.includes(object.getClass())) {
      Method getMethod = object.getClass().getMethod("getMethod");
      getMethod.setAccessible(true);
      Object verb = getMethod.invoke(object);
      return !"GET".equals(verb) && !"HEAD".equals(verb);
    }
    return SINKS.includes(object.getClass())
        || (object instanceof Queue && !(object instanceof List));
  }

  private void addContents(Object object, int depth) throws IllegalAccessException {
    if (object instanceof Object[] array) {
      addAll(Arrays.asList(array), depth);
    } else if (Fields.isJdk(object.getClass())) {
      addAll(contentsOfJdkObject(object), depth);
    } else if (depth < MAX_DEPTH
        && !REQUESTS.includes(object.getClass())
        && (depth == 0 || !(object instanceof AutoCloseable))) {
      // What a lambda captures, and what a connection or a client holds, is looked at but not into.
      boolean shallow = object.getClass().isHidden() || object instanceof AutoCloseable;
      for (Field field : Fields.of(object.getClass())) {
        if (!field.getName().startsWith("this$") && Fields.open(field, guarded)) {
          add(field.get(object), shallow ? MAX_DEPTH : depth + 1);
        }
      }
    }
  }

  /** Only the JDK's collections are iterated: a library's may load its elements from a database. */
  private static Collection<?> contentsOfJdkObject(Object object) {
    if (object instanceof Collection<?> collection) {
      return collection;
    } else if (object instanceof Map<?, ?> map) {
      return map.values();
    } else if (object instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    } else if (object instanceof Optional<?> optional) {
      return optional.stream().toList();
    } else if (object instanceof AtomicReference<?> reference) {
      return Collections.singleton(reference.get());
    }
    return List.of();
  }

  private void addAll(Collection<?> objects, int depth) {
    for (Object object : objects) {
      add(object, depth);
    }
  }

  private void add(@Nullable Object object, int depth) {
    boolean plain = object instanceof String || object instanceof Number || object instanceof Enum;
    if (object != null && !plain && seen.size() < MAX_OBJECTS && seen.add(object)) {
      pending.add(new Visit(object, depth));
    }
  }
}
