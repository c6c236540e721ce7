package dev.fusebox.agent.engine.classes;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Candidates;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.GeneratedClasses;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.kotlin.KotlinClass;
import dev.fusebox.control.text.TargetPattern;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The application's classes that are loaded already. */
public final class LoadedClasses {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();
  private static final String OURS = "dev/fusebox/";

  private final Instrumentation instrumentation;

  public LoadedClasses(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  /** False for the JDK's classes and the agent's, which are never woven. */
  public static boolean isApplications(
      Module module, @Nullable ClassLoader loader, String internalName) {
    if (loader == null || loader == PLATFORM || loader == LoadedClasses.class.getClassLoader()) {
      return false;
    }
    if (internalName.startsWith(OURS)) {
      return !internalName.startsWith("agent/", OURS.length())
          && internalName.indexOf('/', OURS.length()) >= 0;
    }
    String name = module.getName();
    return !internalName.startsWith("jdk/internal/")
        && (name == null || !name.startsWith("jdk.") || name.startsWith("jdk.proxy"));
  }

  public static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  public List<Class<?>> all() {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() != null && isWeavable(type)) {
        all.add(type);
      }
    }
    return all;
  }

  /** The classes of these binary names that can be transformed, the JDK's included. */
  public List<Class<?>> named(Set<String> names) {
    List<Class<?>> found = new ArrayList<>();
    for (Class<?> type :
        names.isEmpty() ? new Class<?>[0] : instrumentation.getAllLoadedClasses()) {
      if (names.contains(type.getName()) && instrumentation.isModifiableClass(type)) {
        found.add(type);
      }
    }
    return found;
  }

  private boolean isWeavable(Class<?> type) {
    return !type.isArray()
        && isApplications(type.getModule(), type.getClassLoader(), internalName(type))
        && instrumentation.isModifiableClass(type);
  }

  /** Whether a pattern names a loaded class of the JDK or of the agent. */
  public boolean namesForbiddenClass(TargetPattern pattern) {
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (pattern.mayMatchClass(type.getName()) && !type.isHidden() && !isWeavable(type)) {
        return true;
      }
    }
    return false;
  }

  /** The classes in which one of the patterns may match a method. */
  public List<Class<?>> mayMatch(Collection<TargetPattern> patterns) {
    List<Class<?>> found = new ArrayList<>();
    for (Class<?> type : patterns.isEmpty() ? List.<Class<?>>of() : all()) {
      for (TargetPattern pattern : patterns) {
        if (mayMatch(type, pattern)) {
          found.add(type);
          break;
        }
      }
    }
    return found;
  }

  private static boolean mayMatch(Class<?> type, TargetPattern pattern) {
    if (pattern.mayMatchClass(type.getName())
        || pattern.mayMatchClass(KotlinClass.whole(type.getName()))) {
      return true;
    }
    boolean bySupertypes =
        Proxy.class.isAssignableFrom(type)
            || GeneratedClasses.isNamedAsProxy(type.getName())
            || (pattern.namesOneClass() && Hierarchy.mayBeAnnotated(internalName(type)));
    return bySupertypes && namesAncestor(type, pattern);
  }

  private static boolean namesAncestor(@Nullable Class<?> type, TargetPattern pattern) {
    if (type == null || type.getName().startsWith("java.")) {
      return false;
    }
    for (Class<?> face : type.getInterfaces()) {
      if (namesAncestor(face, pattern)) {
        return true;
      }
    }
    return pattern.mayMatchClass(type.getName()) || namesAncestor(type.getSuperclass(), pattern);
  }

  /** The loaders of the application's classes, and the system loader. */
  public Set<ClassLoader> loaders() {
    Set<ClassLoader> loaders = new LinkedHashSet<>(List.of(ClassLoader.getSystemClassLoader()));
    for (Class<?> type : all()) {
      loaders.add(type.getClassLoader());
    }
    return loaders;
  }

  /**
   * The methods that go by a class's name; none if its loader cannot give its bytes, as for a
   * proxy.
   */
  public static List<Candidate> methods(@Nullable ClassLoader loader, String internalName) {
    Hierarchy hierarchy = Hierarchy.of(loader);
    byte[] bytes = hierarchy.bytes(internalName);
    return bytes == null
        ? List.of()
        : new Candidates(hierarchy, ClassScan.of(bytes), bytes).nameable();
  }

  /** Has classes transformed again. One that fails does not hold back the others. */
  public void retransform(List<Class<?>> types, BiConsumer<Class<?>, Throwable> onFailure) {
    if (types.isEmpty()) {
      return;
    }
    try {
      instrumentation.retransformClasses(types.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (types.size() == 1) {
        onFailure.accept(types.get(0), e);
      } else {
        retransform(types.subList(0, types.size() / 2), onFailure);
        retransform(types.subList(types.size() / 2, types.size()), onFailure);
      }
    }
  }
}
