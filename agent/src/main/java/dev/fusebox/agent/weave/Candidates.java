package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.GeneratedClasses;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.agent.weave.kotlin.KotlinClass;
import dev.fusebox.agent.weave.kotlin.KotlinMethod.Role;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import dev.fusebox.core.settings.Declaration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * The methods of one class, each with the annotations that cover it. For each kind of guard the
 * nearest wins: the method's own, its class's, an overridden method's, that method's class's.
 */
public final class Candidates {
  private static final Set<String> OF_OBJECT =
      Set.of("toString()", "hashCode()", "equals(Ljava/lang/Object;)", "clone()", "finalize()");

  private final Hierarchy hierarchy;
  private final ClassScan scan;
  private final TypeOutline type;
  private final Supertypes supertypes;

  /** The names of fallbacks and judges, which an annotation on their class does not cover. */
  private final Set<String> helpers = new HashSet<>();

  private final List<Candidate> methods = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private @Nullable Map<String, Problem> unusableInherited;

  public Candidates(Hierarchy hierarchy, ClassScan scan, byte[] bytes) {
    this.hierarchy = hierarchy;
    this.scan = scan;
    this.type = TypeOutline.of(bytes, hierarchy.meta);
    this.supertypes = new Supertypes(hierarchy, scan);
    if (scan.isAnnotation() || GeneratedClasses.isMock(scan, hierarchy)) {
      return;
    }
    for (TypeOutline supertype : supertypes.all) {
      noteHelpers(supertype);
    }
    noteHelpers(type);
    boolean proxy = GeneratedClasses.isProxy(scan);
    TypeOutline whole = whole();
    for (MethodOutline method : type.methods) {
      Candidate candidate =
          !method.isWritten() ? null : proxy ? proxied(method) : own(method, whole);
      if (candidate != null) {
        methods.add(candidate);
      }
    }
    if (!proxy) {
      checkCoverage();
    }
  }

  /** The methods of the class with this internal name; none if its bytes cannot be had. */
  static List<Candidate> of(Hierarchy hierarchy, String name) {
    byte[] bytes = hierarchy.bytes(name);
    return bytes == null
        ? List.of()
        : new Candidates(hierarchy, ClassScan.of(bytes), bytes).methods;
  }

  /** The class by whose name the source calls this one's methods: for a companion, the outer. */
  private TypeOutline whole() {
    String name = scan.isKotlin() ? KotlinClass.whole(type.name) : type.name;
    TypeOutline outer = name.equals(type.name) ? null : hierarchy.outline(name);
    return outer != null && outer.parts.contains(type.name) ? outer : type;
  }

  TypeOutline outline() {
    return type;
  }

  public List<Candidate> methods() {
    return methods;
  }

  /** Annotations that cover no method that could be woven. */
  public List<Problem> problems() {
    return problems;
  }

  /**
   * The inherited methods whose guards cannot work on this class's objects, by their references.
   */
  public Map<String, Problem> unusableInherited() {
    if (unusableInherited == null) {
      boolean inherits =
          !GeneratedClasses.isProxy(scan)
              && !scan.isInterface()
              && hierarchy.hasAnnotatedSupertype(scan);
      unusableInherited =
          inherits ? InheritedBodies.unusable(hierarchy, scan, type, supertypes) : Map.of();
    }
    return unusableInherited;
  }

  /**
   * All that users may name as methods of this class: its own, those that an interface inherits,
   * and the functions of a Kotlin companion.
   */
  public List<Candidate> nameable() {
    List<Candidate> all = new ArrayList<>(methods);
    for (String part : type.parts) {
      all.addAll(of(hierarchy, part));
    }
    Set<String> seen = new HashSet<>();
    for (MethodOutline method : type.methods) {
      seen.add(method.overrideKey());
    }
    for (TypeOutline supertype : scan.isInterface() ? supertypes.all : List.<TypeOutline>of()) {
      for (MethodOutline method : supertype.methods) {
        if (seen.add(method.overrideKey()) && method.is(Opcodes.ACC_ABSTRACT)) {
          all.add(inheritedAs(type.name, method, supertype.overloads(method.sourceName()) > 1));
        }
      }
    }
    return all;
  }

  private void noteHelpers(TypeOutline outline) {
    List<Declaration> all = new ArrayList<>(outline.declarations);
    for (MethodOutline method : outline.methods) {
      all.addAll(method.declarations);
    }
    for (Declaration declaration : all) {
      for (Attribute<?> attribute : declaration.kind().attributes()) {
        if (attribute.type() == ValueType.METHOD) {
          helpers.add(declaration.attributes().getOrDefault(attribute.name(), "").strip());
        }
      }
    }
  }

  private Candidate own(MethodOutline method, TypeOutline whole) {
    String name = method.sourceName();
    // A companion's function keeps the companion's name if the outer class has one like it.
    String shownIn = whole.overloads(name) == 0 ? whole.name : type.name;
    Candidate candidate =
        new Candidate(hierarchy, type.name, type.name, method, shownIn, type.overloads(name) > 1);
    candidate.inInterface = scan.isInterface();
    for (String owner : List.of(type.name, whole.name)) {
      candidate.addAlias(owner, method.name, method);
      candidate.addAlias(owner, name, method);
    }
    for (MethodOutline bridge : type.named(method.name)) {
      if (method.descriptor.equals(bridge.bridgesTo)) {
        candidate.overrideKeys.add(bridge.overrideKey());
      }
    }
    if (method.has(Role.DELEGATION)) {
      // The interface's annotations, and the copies of them here, are the delegate's to obey.
      addNewKinds(candidate, isCoveredByClass(method) ? type.declarations : List.of());
    } else {
      cover(candidate, type, method);
      inherit(candidate);
    }
    // An abstract method has no body for a framework's proxy to surround.
    if (!candidate.isAbstract()) {
      candidate.around = supertypes.around(candidate, type.annotations, supertypes.all);
    }
    if (candidate.isAnnotated() && method.kotlin != null && method.kotlin.isInline()) {
      problem(
          candidate.name(),
          "Kotlin copies an inline function into its callers, which then run unguarded; remove"
              + " inline, or guard a function that it calls");
    }
    return candidate;
  }

  /**
   * A proxy counts only where it stands in for an abstract method: otherwise the body is woven. Its
   * method is named for the interface that it was made for, which may only inherit that method.
   */
  private @Nullable Candidate proxied(MethodOutline method) {
    for (TypeOutline supertype : supertypes.all) {
      MethodOutline declared = supertype.overridable(method.name, List.of(method.overrideKey()));
      if (declared == null) {
        continue;
      }
      method.kotlin = declared.kotlin;
      for (String direct :
          declared.is(Opcodes.ACC_ABSTRACT) ? scan.supertypes() : List.<String>of()) {
        if (supertypes.isSubtype(direct, supertype)) {
          return inheritedAs(direct, method, isOverloaded(method));
        }
      }
      return null;
    }
    return null;
  }

  private boolean isOverloaded(MethodOutline method) {
    for (MethodOutline other : type.named(method.name)) {
      if (!other.overrideKey().equals(method.overrideKey())) {
        return true;
      }
    }
    return false;
  }

  private Candidate inheritedAs(String owner, MethodOutline method, boolean overloaded) {
    Candidate candidate = new Candidate(hierarchy, type.name, owner, method, owner, overloaded);
    inherit(candidate);
    return candidate;
  }

  private void inherit(Candidate candidate) {
    for (TypeOutline supertype : supertypes.all) {
      MethodOutline declared =
          candidate.method.canBeOverridden()
              ? supertype.overridable(candidate.method.name, candidate.overrideKeys)
              : null;
      if (declared != null) {
        candidate.inheritsAnnotations |= cover(candidate, supertype, declared);
        candidate.implemented.add(supertype.name + "." + declared.overrideKey());
        if (declared.is(Opcodes.ACC_ABSTRACT) || supertype.is(Opcodes.ACC_INTERFACE)) {
          addAliases(candidate, supertype, declared);
        }
      }
    }
  }

  /** Names a method for the type that declares it, and for each interface that inherits it. */
  private void addAliases(Candidate candidate, TypeOutline declaring, MethodOutline declared) {
    for (TypeOutline heir : supertypes.all) {
      if (supertypes.isSubtype(heir.name, declaring)
          && (heir.is(Opcodes.ACC_INTERFACE) || heir.name.equals(declaring.name))) {
        candidate.addAlias(heir.name, declared.sourceName(), declared);
        candidate.addAlias(heir.name, declared.sourceName(), candidate.method);
      }
    }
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
        && !method.has(Role.GENERATED)
        && !OF_OBJECT.contains(method.overrideKey())
        && !helpers.contains(method.sourceName());
  }

  private static void addNewKinds(Candidate candidate, List<Declaration> declarations) {
    List<GuardKind> present = new ArrayList<>();
    for (Declaration declaration : candidate.declarations) {
      present.add(declaration.kind());
    }
    for (Declaration declaration : declarations) {
      if (!present.contains(declaration.kind())) {
        candidate.declarations.add(declaration);
      }
    }
  }

  private void checkCoverage() {
    boolean covers = type.declarations.isEmpty();
    for (MethodOutline method : type.methods) {
      covers |= isCoveredByClass(method);
    }
    if (!covers) {
      problem(
          type.binaryName(),
          type.declarations.get(0).kind().annotation()
              + " on a class covers the public methods that it declares, and it declares none;"
              + " annotate the methods");
    }
    for (TypeOutline supertype : supertypes.all) {
      if (supertype.is(Opcodes.ACC_INTERFACE) && !scan.isInterface()) {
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
          && !type.is(Opcodes.ACC_ABSTRACT)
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
