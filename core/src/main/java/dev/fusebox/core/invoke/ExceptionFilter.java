package dev.fusebox.core.invoke;

import dev.fusebox.control.text.ShortNames;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides whether a guard acts on an exception, by its {@code on} and {@code ignore} attributes. It
 * compares class names, and so loads no class.
 */
public final class ExceptionFilter {
  private static final List<String> EXCEPTIONS = List.of("java.lang.Exception");

  private final List<String> on;
  private final List<String> ignore;
  private final boolean onAnyException;
  private final boolean onlyRefusals;

  /** A setting may write a nested class with a dot, so each name stands for all its readings. */
  private static List<String> binaryNames(List<String> written) {
    List<String> names = new ArrayList<>();
    for (String name : written) {
      names.addAll(ShortNames.binaryNames(name));
    }
    return names;
  }

  public ExceptionFilter(List<String> on, List<String> ignore) {
    this.on = binaryNames(on);
    this.ignore = binaryNames(ignore);
    this.onlyRefusals = Causes.areRefusals(on);
    this.onAnyException = on.equals(EXCEPTIONS);
  }

  public boolean isDefault() {
    return onAnyException;
  }

  /** Whether {@code on} names nothing but Fusebox's own refusals. */
  public boolean acceptsOnlyRefusals() {
    return onlyRefusals;
  }

  public boolean ignores(Throwable thrown) {
    return !ignore.isEmpty() && names(ignore, thrown);
  }

  /** An injected fault with no class of its own stands for whatever the guard acts on. */
  public boolean accepts(Throwable thrown) {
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
