package dev.fusebox.agent.weave.classfile;

import dev.fusebox.agent.weave.annotation.Declarations;
import dev.fusebox.agent.weave.annotation.MetaAnnotations;
import dev.fusebox.core.settings.Application;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * The supertypes of classes as one class loader sees them, read from its resources and cached. A
 * class is offered for weaving before its supertypes have loaded, so reflection cannot serve.
 */
public final class Hierarchy implements MetaAnnotations.Source {
  private static final Map<ClassLoader, Hierarchy> BY_LOADER = new WeakHashMap<>();

  /**
   * Packages that hold no Fusebox annotation and no JDBC driver, and so need not be read. None may
   * lie within another.
   */
  private static final NavigableSet<String> UNANNOTATED =
      new TreeSet<>(
          List.of(
              "java/",
              "javax/",
              "jakarta/",
              "jdk/internal/",
              "sun/",
              "kotlin/",
              "scala/",
              "org/jetbrains/annotations/",
              "org/jspecify/",
              "org/springframework/lang/",
              "org/springframework/stereotype/",
              "org/springframework/aop/",
              "org/springframework/asm/",
              "org/springframework/beans/",
              "org/springframework/boot/",
              "org/springframework/context/",
              "org/springframework/core/",
              "org/springframework/dao/",
              "org/springframework/data/",
              "org/springframework/expression/",
              "org/springframework/format/",
              "org/springframework/http/",
              "org/springframework/jdbc/",
              "org/springframework/messaging/",
              "org/springframework/transaction/",
              "org/springframework/util/",
              "org/springframework/validation/",
              "org/springframework/web/",
              "org/apache/catalina/",
              "org/apache/coyote/",
              "org/apache/logging/",
              "org/apache/tomcat/",
              "org/eclipse/jetty/",
              "org/hibernate/",
              "org/slf4j/",
              "ch/qos/logback/",
              "com/fasterxml/jackson/",
              "tools/jackson/",
              "com/zaxxer/hikari/",
              "io/lettuce/",
              "io/micrometer/",
              "io/netty/",
              "reactor/"));

  private static final AtomicLong IDS = new AtomicLong();

  private final long id = IDS.incrementAndGet();
  private final WeakReference<ClassLoader> loader;
  public final Application application;
  private final Map<String, Optional<ClassScan>> scans = new ConcurrentHashMap<>();

  /** Kept for annotated classes, since a generated one cannot be read again as a resource. */
  private final Map<String, byte[]> annotatedBytes = new ConcurrentHashMap<>();

  /** Whether an annotation is Fusebox's or carries one, by its name. */
  private final Map<String, Boolean> carriers = new ConcurrentHashMap<>();

  /** Held weakly, since they are needed only while a class's relatives load. */
  private final Map<String, WeakReference<TypeOutline>> outlines = new ConcurrentHashMap<>();

  public final MetaAnnotations meta = new MetaAnnotations(this);

  private Hierarchy(ClassLoader loader) {
    this.loader = new WeakReference<>(loader);
    this.application =
        new Application(loader.getParent() == null ? null : of(loader.getParent()).application);
  }

  /** The hierarchy of a loader, which it does not keep alive. Null is the bootstrap loader. */
  public static Hierarchy of(@Nullable ClassLoader loader) {
    ClassLoader key = loader == null ? ClassLoader.getPlatformClassLoader() : loader;
    synchronized (BY_LOADER) {
      Hierarchy hierarchy = BY_LOADER.get(key);
      if (hierarchy == null) {
        hierarchy = new Hierarchy(key);
        BY_LOADER.put(key, hierarchy);
      }
      return hierarchy;
    }
  }

  /** A number that no other loader has. */
  public long id() {
    return id;
  }

  /** Whether the loader has been collected. */
  public boolean isGone() {
    return loader.get() == null;
  }

  /** Whether a class of this internal name could have a Fusebox annotation, or inherit one. */
  public static boolean mayBeAnnotated(String name) {
    String nearest = UNANNOTATED.floor(name);
    return nearest == null || !name.startsWith(nearest);
  }

  /** Scans a class that is being defined, and remembers it for its subtypes. */
  public ClassScan define(byte[] bytes) {
    ClassScan scan = ClassScan.of(bytes);
    if (!scan.isFinal()) {
      remember(scan, bytes);
      outlines.remove(scan.name());
    }
    return scan;
  }

  /** The scan of the class with this internal name, or null if its bytes cannot be had. */
  public @Nullable ClassScan scan(String name) {
    Optional<ClassScan> known = scans.get(name);
    if (known != null) {
      return known.orElse(null);
    }
    byte[] bytes = bytes(name);
    if (bytes == null) {
      scans.putIfAbsent(name, Optional.empty());
      return null;
    }
    ClassScan scan = ClassScan.of(bytes);
    remember(scan, bytes);
    return scan;
  }

  private void remember(ClassScan scan, byte[] bytes) {
    // An annotation may be on itself, so it is not asked what it carries while it is being read.
    if (scan.isAnnotation() ? !scan.annotationTypes().isEmpty() : isAnnotated(scan)) {
      annotatedBytes.put(scan.name(), bytes);
    }
    scans.put(scan.name(), Optional.of(scan));
  }

  /** Whether a class or one of its methods has a Fusebox annotation, or one that carries it. */
  boolean isAnnotated(ClassScan type) {
    for (String annotation : type.isAnnotation() ? List.<String>of() : type.annotationTypes()) {
      if (carriesOurs(annotation)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean carriesOurs(String annotation) {
    Boolean carries = carriers.get(annotation);
    if (carries == null) {
      carries = leadsToOurs(annotation, new HashSet<>());
      carriers.put(annotation, carries);
    }
    return carries;
  }

  private boolean leadsToOurs(String annotation, Set<String> seen) {
    if (Declarations.isOurs(annotation)) {
      return true;
    }
    ClassScan scan = mayBeAnnotated(annotation) && seen.add(annotation) ? scan(annotation) : null;
    for (String carried : scan == null ? List.<String>of() : scan.annotationTypes()) {
      if (leadsToOurs(carried, seen)) {
        return true;
      }
    }
    return false;
  }

  /** The outline of the class with this internal name, or null if its bytes cannot be had. */
  public @Nullable TypeOutline outline(String name) {
    WeakReference<TypeOutline> known = outlines.get(name);
    TypeOutline outline = known == null ? null : known.get();
    byte[] bytes = outline == null ? bytes(name) : null;
    if (bytes != null) {
      outline = TypeOutline.of(bytes, meta);
      outlines.put(name, new WeakReference<>(outline));
    }
    return outline;
  }

  @Override
  public @Nullable ClassReader reader(String name) {
    byte[] bytes = bytes(name);
    return bytes == null ? null : TypeOutline.reader(bytes);
  }

  /** The class file with this internal name, or null if the loader gives no sound one. */
  public byte @Nullable [] bytes(String name) {
    byte[] kept = annotatedBytes.get(name);
    ClassLoader source = loader.get();
    if (kept != null || source == null) {
      return kept;
    }
    try (InputStream in = source.getResourceAsStream(name + ".class")) {
      if (in == null) {
        return null;
      }
      byte[] bytes = in.readAllBytes();
      var unused = new ClassLayout(bytes).annotationTypes();
      return bytes;
    } catch (IOException | RuntimeException unreadable) {
      // A stopped web application's loader throws, and another's files may be encrypted.
      return null;
    }
  }

  /** False for a class that was generated as the application ran. */
  boolean hasFile(String name) {
    ClassLoader source = loader.get();
    return source != null && source.getResource(name + ".class") != null;
  }

  /** The internal names of all supertypes, the JDK's included, nearest first. */
  public Set<String> supertypes(ClassScan type) {
    return walk(type, false);
  }

  /** The supertypes from which a class may inherit annotations or hooks, nearest first. */
  public Set<String> notableSupertypes(ClassScan type) {
    return walk(type, true);
  }

  /** Whether a class may inherit a Fusebox annotation from a superclass or an interface. */
  public boolean hasAnnotatedSupertype(ClassScan type) {
    for (String name : notableSupertypes(type)) {
      ClassScan scan = scan(name);
      if (scan != null && isAnnotated(scan)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isNotable(String name) {
    return name.startsWith("java/sql/")
        || name.startsWith("javax/sql/")
        || (name.startsWith("java/util/concurrent/") && name.endsWith("ThreadPoolExecutor"))
        || mayBeAnnotated(name);
  }

  private Set<String> walk(ClassScan type, boolean notableOnly) {
    Set<String> found = new LinkedHashSet<>();
    Deque<String> next = new ArrayDeque<>(type.supertypes());
    while (!next.isEmpty()) {
      String name = next.poll();
      if ((!notableOnly || isNotable(name)) && found.add(name)) {
        // Object has no supertype, and reading the first of the JDK's class files is slow.
        ClassScan scan = name.equals("java/lang/Object") ? null : scan(name);
        if (scan != null) {
          next.addAll(scan.supertypes());
        }
      }
    }
    return found;
  }
}
