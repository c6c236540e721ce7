package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.GenericType;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.invoke.MemberRefs.FallbackMethod;
import dev.fusebox.core.invoke.MemberRefs.Member;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;
import dev.fusebox.core.settings.Declaration;
import dev.fusebox.core.settings.GuardSettings;
import dev.fusebox.core.settings.MethodSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Checks that a method's settings can work, and finds the parameters and methods that they name.
 * The agent and {@code fusebox check} both decide here what is unusable.
 */
final class Linker implements GuardedMethod {
  private static final Type LEVEL = Type.getObjectType("dev/fusebox/Priority$Level");

  private final Candidate candidate;
  private final MethodSettings settings;
  private final Descriptions types;
  private final Returns returns;
  private final KeyFinder keys;
  private @Nullable String warning;
  private String resultType = "";
  private final List<FallbackMethod> fallbacks = new ArrayList<>();
  private final List<Member> predicates = new ArrayList<>();

  Linker(Candidate candidate, MethodSettings settings, Descriptions types) {
    this.candidate = candidate;
    this.settings = settings;
    this.types = types;
    this.returns = ReturnTypes.of(candidate);
    this.keys = new KeyFinder(candidate, types);
  }

  /**
   * Links a method.
   *
   * @throws IllegalArgumentException naming the guard, the attribute and the fix
   */
  MemberRefs link() {
    if (candidate.isNative()) {
      throw new IllegalArgumentException(
          "a native method has no body to guard; annotate a Java method that calls it");
    }
    if (candidate.isAnnotated() || !settings.onlyObserves()) {
      ReturnTypes.checkSupported(candidate);
    }
    checkUnambiguous();
    for (GuardSettings guard : settings.enabled()) {
      try {
        check(guard);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(guard.describe() + " " + e.getMessage(), e);
      }
    }
    MethodOutline method = candidate.method;
    List<Type> parameters = Arrays.asList(Type.getArgumentTypes(method.descriptor));
    return new MemberRefs(
        new Member(
            candidate.holderName(), method.name, method.descriptor, method.is(Opcodes.ACC_STATIC)),
        returns,
        keys.keys(),
        cost(parameters),
        parameters.indexOf(LEVEL),
        fallbacks,
        predicates,
        resultType,
        returns == Returns.SUSPEND ? ValueClasses.returnedBy(candidate, types) : null);
  }

  private void check(GuardSettings guard) {
    guard.check();
    if (guard.isKeyed()) {
      keys.require(guard.get(Attribute.PER));
    }
    for (Attribute<?> attribute : guard.kind().attributes()) {
      // The compiler has checked the classes in an annotation; those in a rule are only text.
      if (attribute.type() == ValueType.EXCEPTIONS && guard.isOverridden(attribute.name())) {
        checkExceptions(attribute.name(), ValueType.EXCEPTIONS.read(guard.text(attribute)));
      }
    }
    guard.kind().link(guard, this);
  }

  /** Refuses two composed annotations that give one guard different settings. */
  private void checkUnambiguous() {
    Set<GuardKind> seen = new HashSet<>();
    for (Declaration declared : candidate.declarations) {
      require(
          seen.add(declared.kind()) || declared.kind().isRepeatable(),
          "its annotations carry "
              + declared.kind().annotation()
              + " twice, with different attributes; write the one that you mean beside them");
    }
  }

  @Override
  public Returns returns() {
    return returns;
  }

  @Override
  public boolean isVoid() {
    return returns == Returns.SUSPEND
        ? types.method(candidate).isVoid()
        : candidate.method.descriptor.endsWith(")V");
  }

  @Override
  public String resultType() {
    GenericType type = types.method(candidate).returned;
    if (returns == Returns.SUSPEND) {
      type = isVoid() ? GenericType.of(Type.VOID_TYPE) : type;
    } else if (returns != Returns.VALUE) {
      type =
          type.isParameterized()
              ? type.arguments().get(0).upperBound()
              : GenericType.of(Type.getType(Void.class));
    }
    // Whatever a type variable stands for, null is the only value that is sure to fit.
    resultType =
        type.kind() == GenericType.Kind.VARIABLE
            ? candidate.holderName() + "." + type.variable()
            : type.erasure().getClassName();
    return resultType;
  }

  @Override
  public boolean isSynchronized() {
    return candidate.method.is(Opcodes.ACC_SYNCHRONIZED);
  }

  @Override
  public List<String> parameterTypes() {
    List<String> names = new ArrayList<>();
    for (Type parameter : Type.getArgumentTypes(candidate.method.descriptor)) {
      Type type = parameter.getSort() == Type.ARRAY ? parameter.getElementType() : parameter;
      if (type.getSort() == Type.OBJECT) {
        names.add(type.getClassName());
      }
    }
    return names;
  }

  @Override
  public List<String> withSupertypes(String className) {
    List<String> names = new ArrayList<>(List.of(className));
    ClassScan scan = candidate.hierarchy.scan(className.replace('.', '/'));
    if (scan != null) {
      for (String supertype : candidate.hierarchy.supertypes(scan)) {
        names.add(supertype.replace('/', '.'));
      }
    }
    return names;
  }

  @Override
  public void warn(String problem) {
    warning = problem;
  }

  /** After {@link #link}: what a guard has warned of, if anything. */
  @Nullable String warning() {
    return warning;
  }

  @Override
  public boolean hasKey() {
    return !candidate.keys.isEmpty();
  }

  @Override
  public @Nullable String writingTransaction() {
    return candidate.around.writingTransaction();
  }

  @Override
  public @Nullable String resultCache() {
    return candidate.around.resultCache();
  }

  @Override
  public void linkFallback(String name, String in, @Nullable String declaredIn) {
    fallbacks.addAll(new FallbackFinder(candidate, name, in, declaredIn, types).find());
  }

  @Override
  public void linkJudge(Attribute<String> attribute, String name, Class<?> answer) {
    int known = predicates.size();
    MethodDescription guarded = types.method(candidate);
    for (MethodDescription method : types.named(Descriptions.type(candidate.owner), name)) {
      if (method.parameters.size() == 1
          && method.returned.erasure().equals(Type.getType(answer))
          && (method.isStatic() || !guarded.isStatic())
          && !method.isSame(guarded)
          && canJudge(method.parameters.get(0), guarded)) {
        predicates.add(method.member());
      }
    }
    require(
        predicates.size() > known,
        attribute.name()
            + ": declare "
            + (guarded.isStatic() ? "static " : "")
            + answer.getSimpleName()
            + " "
            + name
            + "(...) with one parameter: the result, or a Throwable");
  }

  private boolean canJudge(Type taken, MethodDescription guarded) {
    Type result = Descriptions.boxed(guarded.returned.erasure());
    return (returns != Returns.VALUE && returns != Returns.SUSPEND)
        || types.fits(result, Descriptions.boxed(taken))
        || types.isThrowable(taken);
  }

  private void checkExceptions(String attribute, List<String> names) {
    for (String name : names) {
      require(
          ShortNames.binaryNames(name).stream()
              .anyMatch(each -> types.exists(each) && types.isThrowable(Descriptions.type(each))),
          attribute
              + ": "
              + Names.quote(name)
              + " is no exception class; write its full name, such as java.io.IOException");
    }
  }

  private int cost(List<Type> parameters) {
    if (candidate.costs.isEmpty()) {
      return -1;
    }
    Type type = parameters.get(candidate.costs.get(0));
    require(
        candidate.costs.size() == 1 && (type.equals(Type.INT_TYPE) || type.equals(Type.LONG_TYPE)),
        "@Cost must be on one parameter, of type int or long");
    return candidate.costs.get(0);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
