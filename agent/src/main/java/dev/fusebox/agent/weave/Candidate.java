package dev.fusebox.agent.weave;

import dev.fusebox.agent.settings.Declaration;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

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
  final List<String> overrideKeys = new ArrayList<>();
  final List<String> implemented = new ArrayList<>();
  boolean writesInTransaction;

  private final String name;
  private final String signature;

  Candidate(Hierarchy hierarchy, String holder, TypeOutline owner, MethodOutline method) {
    this.hierarchy = hierarchy;
    this.holder = holder;
    this.owner = owner.name;
    this.method = method;
    String bare = owner.binaryName() + "#" + method.name;
    StringJoiner parameters = new StringJoiner(",", "(", ")");
    for (Type parameter : Type.getArgumentTypes(method.descriptor)) {
      parameters.add(simpleName(parameter.getClassName()));
    }
    int overloads = 0;
    for (MethodOutline other : owner.named(method.name)) {
      overloads += other.isWritten() ? 1 : 0;
    }
    this.signature = bare + parameters;
    this.name = overloads > 1 ? signature : bare;
  }

  static String simpleName(String binaryName) {
    return binaryName.substring(
        Math.max(binaryName.lastIndexOf('.'), binaryName.lastIndexOf('$')) + 1);
  }

  /** Its name as a target, with the parameter types only if it is overloaded. */
  public String name() {
    return name;
  }

  /** Its name as a target, with the parameter types. */
  public String signature() {
    return signature;
  }

  /** Unique within its class. */
  public String key() {
    return method.name + method.descriptor;
  }

  /** The binary name of the class whose bytes hold it. */
  public String holderName() {
    return holder.replace('/', '.');
  }

  public List<Declaration> declarations() {
    return declarations;
  }

  public MethodSettings settings(List<Rule> rules) {
    return new MethodSettings(signature, declarations, rules);
  }

  /** Stands for its class loader. */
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

  /** Its name and parameter types, then those of each bridge that leads to it. */
  public List<String> overrideKeys() {
    return overrideKeys;
  }

  /** How {@link #implemented} refers to this method. */
  public String reference() {
    return owner + "." + method.overrideKey();
  }

  /** The supertypes' methods from which it inherits annotations. */
  public List<String> implemented() {
    return implemented;
  }
}
