package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.GenericType;
import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.core.invoke.MemberRefs.FallbackMethod;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Chooses the overloads that can stand in for a method, or says why there is none. */
final class FallbackFinder {
  private final Candidate candidate;
  private final @Nullable String declaredIn;
  private final Descriptions types;
  private final MethodDescription guarded;
  private final List<Type> parameters;
  private final Type home;
  private final String name;
  private final List<MethodDescription> overloads;
  private final boolean mustBeStatic;

  /** An overload, with how well it fits. */
  private record Fit(FallbackMethod method, int exceptionDepth, int closeness) {}

  FallbackFinder(
      Candidate candidate,
      String name,
      String in,
      @Nullable String declaredIn,
      Descriptions types) {
    this.candidate = candidate;
    this.declaredIn = declaredIn;
    this.types = types;
    this.guarded = types.method(candidate);
    this.parameters = guarded.parameters;
    this.name = name;
    this.home = Descriptions.type(in.isEmpty() ? candidate.owner : binaryName(in, types));
    this.overloads = types.named(home, name);
    this.mustBeStatic = guarded.isStatic() || !in.isEmpty();
  }

  private static String binaryName(String typed, Descriptions types) {
    for (String name : ShortNames.binaryNames(typed)) {
      if (types.exists(name)) {
        return name;
      }
    }
    throw new IllegalArgumentException("in: there is no class " + Names.quote(typed));
  }

  /** The usable overloads, in the order in which to offer them an exception. */
  List<FallbackMethod> find() {
    List<Fit> fits = new ArrayList<>();
    String objection = null;
    for (MethodDescription overload : overloads) {
      Fit fit = overload.isSame(guarded) ? null : fit(overload);
      String why = fit == null ? "takes other parameters" : objection(overload);
      if (fit != null && why == null) {
        fits.add(fit);
        continue;
      }
      objection = fit != null || objection == null ? describe(overload) + " " + why : objection;
      if (fit != null && fit.closeness == 2 && !parameters.isEmpty() && isReachable(overload)) {
        // It was written for this very method, so passing over it would hide a mistake.
        fits.clear();
        break;
      }
    }
    if (fits.isEmpty()) {
      throw new IllegalArgumentException(
          "value: "
              + (objection != null ? objection : missing())
              + "; declare "
              + wanted()
              + " in "
              + home.getClassName());
    }
    fits.sort(BEST_FIRST);
    List<FallbackMethod> methods = new ArrayList<>();
    for (Fit fit : fits) {
      methods.add(fit.method);
    }
    return methods;
  }

  private static final Comparator<Fit> BEST_FIRST =
      (a, b) ->
          a.exceptionDepth != b.exceptionDepth
              ? b.exceptionDepth - a.exceptionDepth
              : b.closeness - a.closeness;

  private @Nullable Fit fit(MethodDescription overload) {
    List<Type> taken = overload.parameters;
    for (int arguments : new int[] {parameters.size(), 0}) {
      int extra = taken.size() - arguments;
      if (extra < 0 || extra > 1 || !takes(taken, arguments)) {
        continue;
      }
      Type exception = extra == 1 ? taken.get(arguments) : null;
      if (exception == null || types.isThrowable(exception)) {
        boolean exact = taken.subList(0, arguments).equals(parameters);
        return new Fit(
            new FallbackMethod(
                overload.member(), arguments > 0, exception != null, overload.outline.suspends()),
            depth(exception),
            exact ? 2 : arguments > 0 ? 1 : 0);
      }
    }
    return null;
  }

  private boolean takes(List<Type> taken, int arguments) {
    for (int i = 0; i < arguments; i++) {
      if (!types.fits(parameters.get(i), taken.get(i))) {
        return false;
      }
    }
    return true;
  }

  private int depth(@Nullable Type exception) {
    if (exception == null) {
      return 0;
    }
    return exception.equals(Descriptions.THROWABLE) ? 1 : 1 + depth(types.superclass(exception));
  }

  private @Nullable String objection(MethodDescription overload) {
    if (!isReachable(overload)) {
      return "is private in " + overload.owner.getClassName();
    }
    if (mustBeStatic && !overload.isStatic()) {
      return "is not static";
    }
    if (overload.outline.suspends() && !guarded.outline.suspends()) {
      return "is a suspend function, and the guarded one is not";
    }
    if (!returns(overload.returned) && !standsInWithoutSuspending(overload)) {
      return "returns " + overload.returned;
    }
    for (GenericType thrown : overload.exceptions) {
      if (thrown.kind() != GenericType.Kind.VARIABLE && !mayThrow(thrown.erasure())) {
        return "throws " + thrown + ", which the guarded method does not declare";
      }
    }
    return null;
  }

  /** A private fallback serves the class that it is in, and annotations written there. */
  private boolean isReachable(MethodDescription overload) {
    return !overload.outline.is(Opcodes.ACC_PRIVATE)
        || overload.owner.equals(home)
        || overload.owner.getInternalName().equals(declaredIn);
  }

  /** Kotlin compiles a plain function's {@code Unit} to void, and leaves a value class unboxed. */
  private boolean standsInWithoutSuspending(MethodDescription overload) {
    if (!guarded.outline.suspends() || overload.outline.suspends()) {
      return false;
    }
    MethodOutline box = ValueClasses.boxOf(guarded, types);
    return box == null
        ? guarded.isVoid() && overload.isVoid()
        : Type.getArgumentTypes(box.descriptor)[0].equals(overload.returned.erasure());
  }

  private boolean returns(GenericType given) {
    GenericType wanted = guarded.returned;
    if (Descriptions.isPrimitive(wanted.erasure())) {
      return wanted.erasure().equals(given.erasure());
    }
    return given.erasure().getSort() != Type.VOID
        && types.fits(Descriptions.boxed(given.erasure()), wanted.erasure())
        && !haveOtherTypeArguments(given, wanted);
  }

  private boolean haveOtherTypeArguments(GenericType a, GenericType b) {
    if (!a.isParameterized()
        || !b.isParameterized()
        || a.arguments().size() != 1
        || !a.erasure().equals(b.erasure())) {
      return false;
    }
    GenericType given = a.arguments().get(0);
    GenericType wanted = b.arguments().get(0);
    return given.isNonGeneric()
        && wanted.isNonGeneric()
        && !types.fits(given.erasure(), wanted.erasure());
  }

  private boolean mayThrow(Type thrown) {
    for (GenericType declared : guarded.exceptions) {
      if (types.fits(thrown, declared.erasure())) {
        return true;
      }
    }
    return ReturnTypes.of(candidate) != Returns.VALUE
        || types.fits(thrown, Type.getType(RuntimeException.class))
        || types.fits(thrown, Type.getType(Error.class));
  }

  private String missing() {
    List<String> names = new ArrayList<>();
    for (MethodOutline method : types.outline(home).methods) {
      if (method.isWritten() && !method.equals(guarded.outline)) {
        names.add(method.name);
      }
    }
    return "there is no method "
        + Names.quote(name)
        + Names.nearest(name, names).map(near -> " (did you mean '" + near + "'?)").orElse("");
  }

  private String wanted() {
    String returned = MethodOutline.simpleName(guarded.returned.erasure().getClassName());
    return (mustBeStatic ? "static " : "")
        + returned
        + " "
        + name
        + list(parameters)
        + ", with or without a Throwable at the end,";
  }

  private String describe(MethodDescription overload) {
    return name + list(overload.parameters);
  }

  private static String list(List<Type> types) {
    StringJoiner names = new StringJoiner(", ", "(", ")");
    for (Type type : types) {
      names.add(MethodOutline.simpleName(type.getClassName()));
    }
    return names.toString();
  }
}
