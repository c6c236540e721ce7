package dev.fusebox.agent.weave.annotation;

import dev.fusebox.agent.weave.annotation.MetaAnnotations.Found;
import dev.fusebox.core.guard.GuardKinds;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.settings.Declaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks Fusebox's annotations out of those on a class, a method or a parameter. */
public final class Declarations {
  private static final String PACKAGE = "dev/fusebox/";

  private Declarations() {}

  /** Whether an internal name lies in the package of Fusebox's annotations. */
  public static boolean isOurs(String type) {
    return type.startsWith(PACKAGE) && type.indexOf('/', PACKAGE.length()) < 0;
  }

  /**
   * The guards that annotations declare. Rate limits add up, as they do when they are repeated. Of
   * any other kind only the nearest count, and there are several if they are equally near.
   *
   * @param owner the internal name of the type in which the annotations were written
   */
  public static List<Declaration> guards(
      List<AnnotationUse> written, String owner, MetaAnnotations meta) {
    List<Declaration> guards = new ArrayList<>();
    Map<GuardKind, Integer> nearest = new HashMap<>();
    for (Found found : meta.towardsOurs(written)) {
      AnnotationUse use = found.use();
      GuardKind kind = isOurs(use.type()) ? GuardKinds.ofAnnotation(use.simpleName()) : null;
      if (kind != null
          && (kind.isRepeatable() || nearest.getOrDefault(kind, found.depth()) == found.depth())) {
        nearest.putIfAbsent(kind, found.depth());
        guards.add(new Declaration(kind, use.attributes(), owner));
      }
    }
    return guards;
  }

  /** The attributes of the nearest Fusebox annotation of a simple name, if there is one. */
  public static @Nullable Map<String, String> find(
      String simpleName, List<AnnotationUse> written, MetaAnnotations meta) {
    for (Found found : meta.towardsOurs(written)) {
      if (found.use().type().equals(PACKAGE + simpleName)) {
        return found.use().attributes();
      }
    }
    return null;
  }
}
