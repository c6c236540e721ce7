package dev.fusebox.agent.hook;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Sets of hooks, in force in this JVM from {@link #start} until {@link #close}. */
public final class Installation implements AutoCloseable {
  private final Instrumentation instrumentation;
  private final Consumer<String> problems;
  private final Anchors anchors = new Anchors();
  private final LibrarySide librarySide;
  private final HookWeaver weaver;
  private final HookTransformer transformer;

  /**
   * Prepares hooks.
   *
   * @param services what the constructors of {@link Handlers} may ask for, beside {@link
   *     Internals}, {@link Anchors} and {@link LibrarySide}
   * @param problems is told of libraries that are left alone, and of handlers that fail
   */
  public Installation(
      Instrumentation instrumentation,
      List<HookSet> sets,
      List<Object> services,
      Consumer<String> problems) {
    this.instrumentation = instrumentation;
    this.problems = problems;
    Internals internals = new Internals(instrumentation);
    librarySide = new LibrarySide(internals, anchors);
    List<Object> offered = new ArrayList<>(services);
    offered.addAll(List.of(internals, anchors, librarySide));
    weaver = new HookWeaver(new Libraries(librarySide, anchors, offered, problems));
    transformer = new HookTransformer(new HookIndex(sets), weaver, problems);
  }

  /** Hooks the classes that are loaded, and from now on those that load. */
  public void start() {
    // Links the transformer's path for JDK classes before a JDK class can take it.
    transformer.transform(null, "java/lang/Object", null, null, new byte[0]);
    instrumentation.addTransformer(transformer, true);
    List<Class<?>> wanted = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (transformer.wants(type)) {
        wanted.add(type);
      }
    }
    retransform(wanted);
  }

  public Anchors anchors() {
    return anchors;
  }

  public LibrarySide librarySide() {
    return librarySide;
  }

  /** Restores every hooked class. Calls in flight end as they began. */
  @Override
  public void close() {
    instrumentation.removeTransformer(transformer);
    weaver.close();
    anchors.close();
    List<Class<?>> woven = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (transformer.wove(type)) {
        woven.add(type);
      }
    }
    retransform(woven);
  }

  /** All at once, since each round stops the JVM; one by one if any of them fails. */
  private void retransform(List<Class<?>> types) {
    List<Class<?>> modifiable = new ArrayList<>();
    for (Class<?> type : types) {
      if (instrumentation.isModifiableClass(type)) {
        modifiable.add(type);
      }
    }
    try {
      if (!modifiable.isEmpty()) {
        instrumentation.retransformClasses(modifiable.toArray(new Class<?>[0]));
      }
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (modifiable.size() == 1) {
        problems.accept("Could not change the hooks of " + modifiable.get(0).getName() + ": " + e);
      } else {
        for (Class<?> type : modifiable) {
          retransform(List.of(type));
        }
      }
    }
  }
}
