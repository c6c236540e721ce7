package dev.fusebox.agent.weave;

import dev.fusebox.agent.settings.Declaration;
import dev.fusebox.agent.settings.Section;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.control.text.TargetPattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * The methods of one class, each with the annotations that cover it. For each kind of guard the
 * nearest wins: the method's own, its class's, an overridden method's, that method's class's.
 */
public final class Candidates {
  private static final List<String> PROXY_MARKS =
      List.of("CGLIB$$", "$$EnhancerBy", "$ByteBuddy$", "$HibernateProxy", "$MockitoMock$", "_$$_");
  private static final List<String> PROXY_ENDINGS =
      List.of("_Subclass", "_ClientProxy", "$Intercepted");
  private static final Set<String> OF_OBJECT =
      Set.of("toString()", "hashCode()", "equals(Ljava/lang/Object;)", "clone()", "finalize()");

  private final Hierarchy hierarchy;
  private final ClassScan scan;
  private final TypeOutline type;
  private final List<TypeOutline> supertypes = new ArrayList<>();

  /** The names of fallbacks and judges, which an annotation on their class does not cover. */
  private final Set<String> helpers = new HashSet<>();

  private final List<Candidate> methods = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();

  public Candidates(Hierarchy hierarchy, ClassScan scan, byte[] bytes) {
    this.hierarchy = hierarchy;
    this.scan = scan;
    this.type = TypeOutline.of(bytes);
    boolean proxy = isProxy(scan);
    for (String name : proxy ? hierarchy.supertypes(scan) : hierarchy.annotatedSupertypes(scan)) {
      TypeOutline supertype = name.startsWith("java/") ? null : outline(name);
      if (supertype != null) {
        supertypes.add(supertype);
        noteHelpers(supertype);
      }
    }
    noteHelpers(type);
    for (MethodOutline method : type.methods) {
      Candidate candidate = !method.isWritten() ? null : proxy ? proxied(method) : own(method);
      if (candidate != null) {
        methods.add(candidate);
      }
    }
    if (!proxy) {
      checkCoverage();
    }
  }

  /** False if a class's internal name alone shows that {@link #mayHaveAny} is false. */
  public static boolean needsScan(String name, Collection<TargetPattern> patterns) {
    return Hierarchy.mayBeAnnotated(name)
        || (!patterns.isEmpty()
            && (name.contains("$Proxy") || isNamedAsProxy(name) || mayMatch(name, patterns)));
  }

  /** Whether a class has or inherits annotations, or a pattern may name one of its methods. */
  public static boolean mayHaveAny(
      Hierarchy hierarchy, ClassScan scan, Collection<TargetPattern> patterns) {
    return scan.mentionsAnnotations()
        || mayMatch(hierarchy, scan, patterns)
        || (Hierarchy.mayBeAnnotated(scan.name())
            && !hierarchy.annotatedSupertypes(scan).isEmpty());
  }

  private static boolean mayMatch(
      Hierarchy hierarchy, ClassScan scan, Collection<TargetPattern> patterns) {
    if (patterns.isEmpty()) {
      return false;
    }
    for (String name : isProxy(scan) ? hierarchy.supertypes(scan) : Set.of(scan.name())) {
      if (mayMatch(name, patterns)) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayMatch(String internalName, Collection<TargetPattern> patterns) {
    String binaryName = internalName.replace('/', '.');
    for (TargetPattern pattern : patterns) {
      if (pattern.mayMatchClass(binaryName)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isProxy(ClassScan scan) {
    return scan.supertypes().contains("java/lang/reflect/Proxy") || isNamedAsProxy(scan.name());
  }

  /** Whether a class's name shows that a proxy library generated it. */
  public static boolean isNamedAsProxy(String name) {
    boolean proxy = false;
    for (String mark : PROXY_MARKS) {
      proxy |= name.contains(mark);
    }
    for (String ending : PROXY_ENDINGS) {
      proxy |= name.endsWith(ending);
    }
    return proxy;
  }

  public List<Candidate> methods() {
    return methods;
  }

  /** Annotations that cover no method that could be woven. */
  public List<Problem> problems() {
    return problems;
  }

  private @Nullable TypeOutline outline(String name) {
    byte[] bytes = hierarchy.bytes(name);
    return bytes == null ? null : TypeOutline.of(bytes);
  }

  private void noteHelpers(TypeOutline outline) {
    List<Declaration> all = new ArrayList<>(outline.declarations);
    for (MethodOutline method : outline.methods) {
      all.addAll(method.declarations);
    }
    for (Declaration declaration : all) {
      String attribute = declaration.section() == Section.FALLBACK ? "value" : "failWhen";
      helpers.add(declaration.attributes().getOrDefault(attribute, "").strip());
    }
  }

  private Candidate own(MethodOutline method) {
    Candidate candidate = new Candidate(hierarchy, type.name, type, method);
    candidate.overrideKeys.add(method.overrideKey());
    for (MethodOutline bridge : type.named(method.name)) {
      if (method.descriptor.equals(bridge.bridgesTo)) {
        candidate.overrideKeys.add(bridge.overrideKey());
      }
    }
    cover(candidate, type, method);
    inherit(candidate, transaction(type, method));
    return candidate;
  }

  /** A proxy counts only where it stands in for an abstract method: otherwise the body is woven. */
  private @Nullable Candidate proxied(MethodOutline method) {
    for (TypeOutline supertype : supertypes) {
      MethodOutline declared = overridden(supertype, method.name, List.of(method.overrideKey()));
      if (declared != null && declared.is(Opcodes.ACC_ABSTRACT)) {
        Candidate candidate = new Candidate(hierarchy, type.name, supertype, method);
        candidate.overrideKeys.add(method.overrideKey());
        inherit(candidate, null);
        // A proxy opens its transaction inside the woven method, so guards lie outside it.
        candidate.writesInTransaction = false;
        return candidate;
      } else if (declared != null) {
        return null;
      }
    }
    return null;
  }

  private void inherit(Candidate candidate, @Nullable Map<String, String> ownTransaction) {
    Map<String, String> transaction = ownTransaction;
    for (TypeOutline supertype : supertypes) {
      MethodOutline declared =
          candidate.method.canBeOverridden()
              ? overridden(supertype, candidate.method.name, candidate.overrideKeys)
              : null;
      if (declared != null) {
        if (cover(candidate, supertype, declared)) {
          candidate.implemented.add(supertype.name + "." + declared.overrideKey());
        }
        transaction = transaction != null ? transaction : transaction(supertype, declared);
      }
    }
    candidate.writesInTransaction = transaction != null && writes(transaction);
  }

  private static @Nullable MethodOutline overridden(
      TypeOutline supertype, String name, List<String> keys) {
    for (MethodOutline method : supertype.named(name)) {
      if (method.isWritten() && method.canBeOverridden() && keys.contains(method.overrideKey())) {
        return method;
      }
    }
    return null;
  }

  /** Adds the annotations of one declaration of the method. False if it has none. */
  private boolean cover(Candidate candidate, TypeOutline owner, MethodOutline declared) {
    List<Declaration> ofClass = isCoveredByClass(declared) ? owner.declarations : List.of();
    addNewKinds(candidate, declared.declarations);
    addNewKinds(candidate, ofClass);
    for (Map.Entry<Integer, Map<String, String>> key : declared.keys.entrySet()) {
      candidate.keys.putIfAbsent(key.getKey(), key.getValue());
    }
    if (candidate.costs.isEmpty()) {
      candidate.costs.addAll(declared.costs);
    }
    return !declared.declarations.isEmpty() || !ofClass.isEmpty();
  }

  private boolean isCoveredByClass(MethodOutline method) {
    return method.is(Opcodes.ACC_PUBLIC)
        && method.isWritten()
        && !OF_OBJECT.contains(method.overrideKey())
        && !helpers.contains(method.name);
  }

  private static void addNewKinds(Candidate candidate, List<Declaration> declarations) {
    List<Section> present = new ArrayList<>();
    for (Declaration declaration : candidate.declarations) {
      present.add(declaration.section());
    }
    for (Declaration declaration : declarations) {
      if (!present.contains(declaration.section())) {
        candidate.declarations.add(declaration);
      }
    }
  }

  private static @Nullable Map<String, String> transaction(TypeOutline owner, MethodOutline of) {
    return of.transactional != null || !of.canBeOverridden()
        ? of.transactional
        : owner.transactional;
  }

  private static boolean writes(Map<String, String> transaction) {
    return !"true".equals(transaction.get("readOnly"))
        && !transaction.containsValue("NOT_SUPPORTED")
        && !transaction.containsValue("NEVER");
  }

  private void checkCoverage() {
    boolean covers = type.declarations.isEmpty();
    for (MethodOutline method : type.methods) {
      covers |= isCoveredByClass(method);
    }
    if (!covers) {
      problem(
          type.binaryName(),
          type.declarations.get(0).section().annotation()
              + " on a class covers the public methods that it declares, and it declares none;"
              + " annotate the methods");
    }
    for (TypeOutline supertype : supertypes) {
      if ((supertype.access & Opcodes.ACC_INTERFACE) != 0 && !scan.isInterface()) {
        checkInheritedImplementations(supertype);
      }
    }
  }

  /**
   * Finds methods that implement an annotated interface from a superclass that knows none of it.
   */
  private void checkInheritedImplementations(TypeOutline annotated) {
    ClassScan parent = hierarchy.scan(scan.supertypes().get(0));
    if (parent == null || hierarchy.supertypes(parent).contains(annotated.name)) {
      return;
    }
    for (MethodOutline method : annotated.methods) {
      boolean covered =
          !method.declarations.isEmpty()
              || (!annotated.declarations.isEmpty() && isCoveredByClass(method));
      if (covered
          && method.is(Opcodes.ACC_ABSTRACT)
          && (type.access & Opcodes.ACC_ABSTRACT) == 0
          && !parent.supertypes().isEmpty()
          && !declares(method.overrideKey())) {
        problem(
            type.binaryName() + "#" + method.name,
            "the annotations of "
                + annotated.binaryName()
                + " cannot guard it, because its body is inherited from a class that does not"
                + " implement that interface; override it here and call super");
      }
    }
  }

  private boolean declares(String overrideKey) {
    for (Candidate candidate : methods) {
      if (candidate.overrideKeys.contains(overrideKey)) {
        return true;
      }
    }
    return false;
  }

  private void problem(String subject, String message) {
    problems.add(new Problem(Problem.Kind.ANNOTATION, subject, message));
  }
}
