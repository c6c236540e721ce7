package dev.fusebox.agent.weave;

import dev.fusebox.control.text.Names;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.invoke.MemberRefs.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Finds the parameters, and their accessors, that a method's keys come from. */
final class KeyFinder {
  private final Type[] parameters;
  private final List<String> parameterNames;
  private final Descriptions types;
  private final List<MemberRefs.Key> keys = new ArrayList<>();

  KeyFinder(Candidate candidate, Descriptions types) {
    this.parameters = Type.getArgumentTypes(candidate.method.descriptor);
    this.parameterNames =
        candidate.method.kotlin == null ? List.of() : candidate.method.kotlin.parameters();
    this.types = types;
    for (Map.Entry<Integer, Map<String, String>> marked : candidate.keys.entrySet()) {
      String name = marked.getValue().getOrDefault("value", "").strip();
      if (!name.isEmpty() && names().contains(name)) {
        throw new IllegalArgumentException("two parameters are @Key(\"" + name + "\"); rename one");
      }
      add(name, marked.getKey(), marked.getValue().getOrDefault("property", "").strip());
    }
  }

  List<MemberRefs.Key> keys() {
    return keys;
  }

  /**
   * Checks a {@code per}: a key's name or, for code with no annotations, {@code arg0.userId}. A
   * Kotlin parameter may also be given by its own name.
   */
  void require(String per) {
    if (!names().contains(per)) {
      int dot = per.indexOf('.');
      add(
          per,
          parameter(dot < 0 ? per : per.substring(0, dot), per),
          dot < 0 ? "" : per.substring(dot + 1));
    }
    MemberRefs.Key key = keys.get(names().indexOf(per));
    Type type = parameters[key.parameter()];
    Member accessor = key.accessor();
    if (accessor != null) {
      String descriptor = accessor.descriptor();
      type = Type.getType(descriptor.substring(descriptor.indexOf(')') + 1));
    }
    type = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (type.getSort() == Type.OBJECT && !type.getClassName().equals("java.lang.String")) {
      try {
        KeyCheck.check(type, types);
      } catch (TypeNotPresentException unreadable) {
        // Its objects are judged as they arrive.
      }
    }
  }

  private int parameter(String given, String per) {
    for (int i = 0; i < parameters.length; i++) {
      if (given.equals("arg" + i) || (!given.isEmpty() && parameterNames.indexOf(given) == i)) {
        return i;
      }
    }
    throw new IllegalArgumentException(
        "per: no parameter is @Key(\""
            + per
            + "\"); "
            + Names.nearest(per, names())
                .map(name -> "did you mean '" + name + "'?")
                .orElse("mark one, or name it by its position, as arg0"));
  }

  private List<String> names() {
    List<String> names = new ArrayList<>();
    for (MemberRefs.Key key : keys) {
      names.add(key.name());
    }
    return names;
  }

  private void add(String name, int parameter, String property) {
    Type type = parameters[parameter];
    Member accessor = null;
    if (!property.isEmpty()) {
      accessor = type.getSort() == Type.OBJECT ? accessor(type, property) : null;
      if (accessor == null) {
        throw new IllegalArgumentException(
            "property: "
                + type.getClassName()
                + " has no accessor or field "
                + Names.quote(property)
                + "; add one, or correct the name");
      }
    }
    keys.add(new MemberRefs.Key(name, parameter, accessor));
  }

  private @Nullable Member accessor(Type type, String property) {
    String capital = Character.toUpperCase(property.charAt(0)) + property.substring(1);
    for (String name : List.of(property, "get" + capital, "is" + capital)) {
      for (MethodDescription method : types.named(type, name)) {
        if (method.parameters.isEmpty()
            && !method.isStatic()
            && !method.outline.suspends()
            && method.returned.erasure().getSort() != Type.VOID) {
          return method.member();
        }
      }
    }
    String field = types.outline(type).fields.get(property);
    return field == null ? null : new Member(type.getClassName(), property, field, false);
  }
}
