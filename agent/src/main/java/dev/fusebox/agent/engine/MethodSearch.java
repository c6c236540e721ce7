package dev.fusebox.agent.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.TargetPattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the application's methods by pattern or by a word, woven or not. */
final class MethodSearch {
  /** The most methods that a search lists, and that a fault or a live change may weave. */
  static final int LIMIT = 200;

  private final LoadedClasses loaded;

  MethodSearch(LoadedClasses loaded) {
    this.loaded = loaded;
  }

  /**
   * The methods that any of the patterns match, up to a number. A class that a pattern names in
   * full is found even before it is loaded. Each class is read once, however many name it.
   */
  List<Candidate> matching(Set<TargetPattern> patterns, int most) {
    Set<String> unloaded = new LinkedHashSet<>();
    for (TargetPattern pattern : patterns) {
      if (pattern.namesMethods() && !classOf(pattern).contains("*")) {
        unloaded.add(classOf(pattern));
      }
    }
    List<Candidate> found = new ArrayList<>();
    for (Class<?> type : loaded.mayMatch(patterns)) {
      String name = LoadedClasses.internalName(type);
      unloaded.remove(name);
      collect(type.getClassLoader(), name, patterns, found);
      if (found.size() >= most) {
        return found.subList(0, most);
      }
    }
    Set<ClassLoader> loaders = unloaded.isEmpty() ? Set.of() : loaded.loaders();
    for (String name : unloaded) {
      for (ClassLoader loader : isOfJdk(name) ? Set.<ClassLoader>of() : loaders) {
        if (collect(loader, name, patterns, found)) {
          break;
        }
      }
    }
    return found;
  }

  /** The part of a pattern that is about the class, as an internal name. */
  private static String classOf(TargetPattern pattern) {
    return pattern.toString().split("#", -1)[0].replace('.', '/');
  }

  private static boolean isOfJdk(String internalName) {
    return internalName.startsWith("java/") || Hierarchy.of(null).bytes(internalName) != null;
  }

  /** Adds the methods of a class that match. False if none does. */
  private static boolean collect(
      @Nullable ClassLoader loader,
      String className,
      Set<TargetPattern> patterns,
      List<Candidate> into) {
    int before = into.size();
    for (Candidate method : LoadedClasses.methods(loader, className)) {
      if (RulesAndFaults.anyMatches(patterns, method)) {
        into.add(method);
      }
    }
    return into.size() > before;
  }

  /** The methods that a fault or a live change would reach; refuses a pattern that is not fit. */
  List<Candidate> reachedBy(TargetPattern pattern) {
    if (!pattern.namesMethods()) {
      return List.of();
    }
    List<Candidate> found = matching(Set.of(pattern), LIMIT + 1);
    String text = pattern.toString();
    if (found.size() > LIMIT) {
      throw new IllegalArgumentException(
          Names.quote(text) + " matches over " + LIMIT + " methods; name fewer");
    }
    if (found.isEmpty()
        && !text.startsWith("*")
        && (isOfJdk(classOf(pattern)) || loaded.namesForbiddenClass(pattern))) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is part of the JDK or of the agent, which are never woven; name a method that"
              + " calls it, or a client target such as http:*");
    }
    return found;
  }

  /** The names of the methods that match a pattern or, for a plain word, that contain it. */
  List<String> names(String query) {
    Set<String> names = new LinkedHashSet<>();
    for (Candidate method : matching(Set.of(TargetPattern.parse(query)), LIMIT)) {
      names.add(method.name());
    }
    if (names.isEmpty() && !query.contains("*") && !query.contains(":")) {
      containing(Names.squeezed(query), names);
    }
    return names.stream().limit(LIMIT).sorted().toList();
  }

  private void containing(String word, Set<String> into) {
    int hash = word.indexOf('#');
    String ofClass = hash < 0 ? word : word.substring(0, hash);
    List<Class<?>> types = loaded.all();
    // The application's own classes before those of well-known libraries, and matching names first.
    types.sort(
        Comparator.<Class<?>, Boolean>comparing(
                type -> !Hierarchy.mayBeAnnotated(LoadedClasses.internalName(type)))
            .thenComparing(type -> !contains(type.getName(), ofClass)));
    for (Class<?> type : types) {
      String className = LoadedClasses.internalName(type);
      if (!contains(type.getName(), ofClass) && (hash >= 0 || !mentions(type, word))) {
        continue;
      }
      for (Candidate method : LoadedClasses.methods(type.getClassLoader(), className)) {
        if (contains(method.name(), word)) {
          into.add(method.name());
        }
      }
      if (into.size() >= LIMIT) {
        return;
      }
    }
  }

  private static boolean mentions(Class<?> type, String word) {
    byte[] bytes = Hierarchy.of(type.getClassLoader()).bytes(LoadedClasses.internalName(type));
    return bytes != null && contains(new String(bytes, ISO_8859_1), word);
  }

  private static boolean contains(String text, String word) {
    return text.toLowerCase(Locale.ROOT).contains(word);
  }
}
