package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.annotation.Interceptors;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.settings.Declaration;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.settings.Rule;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;

/** A method that could be woven, with the annotations that it has and inherits. */
public final class Candidate {
  final Hierarchy hierarchy;

  /** The internal name of the class whose bytes hold the method. */
  final String holder;

  /** The internal name of the type that users know it by: for a proxy, the interface. */
  final String owner;

  final MethodOutline method;
  final List<Declaration> declarations = new ArrayList<>();
  final Map<Integer, Map<String, String>> keys = new TreeMap<>();
  final List<Integer> costs = new ArrayList<>();

  /** Its name and parameter types, then those of each bridge that leads to it. */
  final List<String> overrideKeys = new ArrayList<>();

  final List<String> implemented = new ArrayList<>();
  final List<String> aliases = new ArrayList<>();
  Interceptors around;
  boolean inheritsAnnotations;
  boolean inInterface;

  private final String holderName;
  private final String ownerName;
  private final String name;
  private final String signature;

  /**
   * A method with no annotations yet.
   *
   * @param shownIn the internal name of the class in its name as a target
   * @param overloaded whether that class has other methods of its name
   */
  Candidate(
      Hierarchy hierarchy,
      String holder,
      String owner,
      MethodOutline method,
      String shownIn,
      boolean overloaded) {
    this.hierarchy = hierarchy;
    this.holder = holder;
    this.owner = owner;
    this.holderName = holder.replace('/', '.');
    this.ownerName = owner.replace('/', '.');
    this.method = method;
    this.around = new Interceptors(List.of(), hierarchy.meta);
    String bare = shownIn.replace('/', '.') + "#" + method.sourceName();
    this.signature = bare + method.parameterList();
    this.name = overloaded ? signature : bare;
    overrideKeys.add(method.overrideKey());
  }

  /** Lets patterns name it as a method of another type, or by its name in the class file. */
  void addAlias(String type, String methodName, MethodOutline parameters) {
    String alias = type.replace('/', '.') + "#" + methodName + parameters.parameterList();
    if (!alias.equals(signature) && !aliases.contains(alias)) {
      aliases.add(alias);
    }
  }

  /**
   * Leaves out each abstract method that a class in the list implements. It is judged there, since
   * that class may be what has the fallback.
   */
  public static void removeImplemented(List<Candidate> methods) {
    Set<String> implemented = new HashSet<>();
    for (Candidate method : methods) {
      implemented.addAll(method.isAbstract() || method.isProxy() ? List.of() : method.aliases);
    }
    methods.removeIf(
        method ->
            (method.isAbstract() || method.isProxy()) && implemented.contains(method.signature));
  }

  /** Its name as a target, with the parameter types only if it is overloaded. */
  public String name() {
    return name;
  }

  /** Its name as a target, with the parameter types. */
  public String signature() {
    return signature;
  }

  /** Its other signatures: in the interfaces that have it, and as Kotlin has compiled it. */
  public List<String> aliases() {
    return aliases;
  }

  public boolean isNamedBy(TargetPattern pattern) {
    return pattern.matches(signature, aliases);
  }

  /** The binary name of the type that users know it by: for a proxy, the interface. */
  public String ownerName() {
    return ownerName;
  }

  /** Unique within its class. */
  public String key() {
    return method.name + method.descriptor;
  }

  /** The binary name of the class whose bytes hold it. */
  public String holderName() {
    return holderName;
  }

  public boolean isInInterface() {
    return inInterface;
  }

  public List<Declaration> declarations() {
    return declarations;
  }

  public MethodSettings settings(List<Rule> rules) {
    return new MethodSettings(signature, aliases, declarations, rules, hierarchy.application);
  }

  /** The class hierarchy of its class loader, which also identifies that loader. */
  public Hierarchy hierarchy() {
    return hierarchy;
  }

  public boolean isAnnotated() {
    return !declarations.isEmpty();
  }

  public boolean isAbstract() {
    return method.is(Opcodes.ACC_ABSTRACT);
  }

  public boolean isNative() {
    return method.is(Opcodes.ACC_NATIVE);
  }

  public boolean canBeOverridden() {
    return method.canBeOverridden() && !method.is(Opcodes.ACC_FINAL);
  }

  /** Whether it is a generated proxy's implementation of an abstract method. */
  public boolean isProxy() {
    return !holder.equals(owner);
  }

  /** Whether some of its annotations are a supertype's. */
  public boolean inheritsAnnotations() {
    return inheritsAnnotations;
  }

  /** How {@link #implemented} refers to this method. */
  public String reference() {
    return owner + "." + method.overrideKey();
  }

  /** The supertypes' methods that it overrides or implements. */
  public List<String> implemented() {
    return implemented;
  }
}
