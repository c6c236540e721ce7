package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.control.text.ShortNames;
import java.util.ArrayList;
import java.util.List;

/** A guard's {@code on} and {@code ignore}. It compares names, and so loads no class. */
final class ExceptionFilter {
  private static final List<String> EXCEPTIONS = List.of("java.lang.Exception");

  static final ExceptionFilter DEFAULT = new ExceptionFilter(EXCEPTIONS, List.of());

  private final List<String> on;
  private final List<String> ignore;
  private final boolean onAnyException;

  ExceptionFilter(GuardSettings settings) {
    this(binaryNames(settings.classes("on")), binaryNames(settings.classes("ignore")));
  }

  /** A setting may write a nested class with a dot, so each name stands for all its readings. */
  private static List<String> binaryNames(List<String> written) {
    List<String> names = new ArrayList<>();
    for (String name : written) {
      names.addAll(ShortNames.binaryNames(name));
    }
    return names;
  }

  private ExceptionFilter(List<String> on, List<String> ignore) {
    this.on = on;
    this.ignore = ignore;
    this.onAnyException = on.equals(EXCEPTIONS);
  }

  boolean isDefault() {
    return onAnyException;
  }

  boolean ignores(Throwable thrown) {
    return !ignore.isEmpty() && names(ignore, thrown);
  }

  /** An injected fault with no class of its own stands for whatever the guard acts on. */
  boolean accepts(Throwable thrown) {
    boolean named =
        onAnyException
            ? Causes.peel(thrown) instanceof Exception
            : names(on, thrown) || Causes.isA(Causes.peel(thrown), Causes.INJECTED);
    return named && !ignores(thrown);
  }

  private static boolean names(List<String> classes, Throwable thrown) {
    Throwable bare = Causes.peel(thrown);
    for (String name : classes) {
      if (Causes.isA(thrown, name) || Causes.isA(bare, name)) {
        return true;
      }
    }
    return false;
  }
}
