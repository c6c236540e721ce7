package dev.fusebox.agent.weave;

import dev.fusebox.agent.weave.classfile.MethodOutline;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import dev.fusebox.core.invoke.MemberRefs.FallbackMethod;
import dev.fusebox.core.invoke.MemberRefs.Returns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.description.type.TypeList;
import org.jspecify.annotations.Nullable;

/** Chooses the overloads that can stand in for a method, or says why there is none. */
final class FallbackFinder {
  private final Candidate candidate;
  private final @Nullable String declaredIn;
  private final MethodDescription guarded;
  private final TypeList parameters;
  private final TypeDescription home;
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
    this.guarded = types.method(candidate);
    this.parameters = guarded.getParameters().asTypeList().asErasures();
    this.name = name;
    this.home = types.type(in.isEmpty() ? candidate.owner : binaryName(in, types));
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
      Fit fit = overload.equals(guarded) ? null : fit(overload);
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
              + home.getName());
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
    TypeList taken = overload.getParameters().asTypeList().asErasures();
    for (int arguments : new int[] {parameters.size(), 0}) {
      int extra = taken.size() - arguments;
      if (extra < 0 || extra > 1 || !takes(taken, arguments)) {
        continue;
      }
      TypeDescription exception = extra == 1 ? taken.get(arguments) : null;
      if (exception == null || Descriptions.isThrowable(exception)) {
        boolean exact = taken.subList(0, arguments).equals(parameters);
        return new Fit(
            new FallbackMethod(Descriptions.member(overload), arguments > 0, exception != null),
            depth(exception),
            exact ? 2 : arguments > 0 ? 1 : 0);
      }
    }
    return null;
  }

  private boolean takes(TypeList taken, int arguments) {
    for (int i = 0; i < arguments; i++) {
      if (!Descriptions.fits(parameters.get(i), taken.get(i))) {
        return false;
      }
    }
    return true;
  }

  private static int depth(@Nullable TypeDescription exception) {
    if (exception == null) {
      return 0;
    }
    return exception.represents(Throwable.class)
        ? 1
        : 1 + depth(exception.getSuperClass().asErasure());
  }

  private @Nullable String objection(MethodDescription overload) {
    if (!isReachable(overload)) {
      return "is private in " + overload.getDeclaringType().asErasure().getName();
    }
    if (mustBeStatic && !overload.isStatic()) {
      return "is not static";
    }
    if (!returns(overload.getReturnType())) {
      return "returns " + overload.getReturnType().getTypeName();
    }
    for (TypeDescription.Generic thrown : overload.getExceptionTypes()) {
      if (!thrown.getSort().isTypeVariable() && !mayThrow(thrown.asErasure())) {
        return "throws " + thrown.getTypeName() + ", which the guarded method does not declare";
      }
    }
    return null;
  }

  /** A private fallback serves the class that it is in, and annotations written there. */
  private boolean isReachable(MethodDescription overload) {
    TypeDescription owner = overload.getDeclaringType().asErasure();
    return !overload.isPrivate()
        || owner.equals(home)
        || owner.getInternalName().equals(declaredIn);
  }

  private boolean returns(TypeDescription.Generic given) {
    TypeDescription.Generic wanted = guarded.getReturnType();
    if (wanted.isPrimitive()) {
      return wanted.asErasure().equals(given.asErasure());
    }
    return !given.represents(void.class)
        && Descriptions.fits(given.asErasure().asBoxed(), wanted.asErasure())
        && !haveOtherTypeArguments(given, wanted);
  }

  private static boolean haveOtherTypeArguments(
      TypeDescription.Generic a, TypeDescription.Generic b) {
    if (!a.getSort().isParameterized()
        || !b.getSort().isParameterized()
        || a.getTypeArguments().size() != 1
        || !a.asErasure().equals(b.asErasure())) {
      return false;
    }
    TypeDescription.Generic given = a.getTypeArguments().get(0);
    TypeDescription.Generic wanted = b.getTypeArguments().get(0);
    return given.getSort().isNonGeneric()
        && wanted.getSort().isNonGeneric()
        && !Descriptions.fits(given.asErasure(), wanted.asErasure());
  }

  private boolean mayThrow(TypeDescription thrown) {
    for (TypeDescription declared : guarded.getExceptionTypes().asErasures()) {
      if (Descriptions.fits(thrown, declared)) {
        return true;
      }
    }
    return ReturnTypes.of(candidate) != Returns.VALUE
        || thrown.isAssignableTo(RuntimeException.class)
        || thrown.isAssignableTo(Error.class);
  }

  private String missing() {
    List<String> names = new ArrayList<>();
    for (MethodDescription method : home.getDeclaredMethods()) {
      if (method.isMethod() && !method.isSynthetic() && !method.equals(guarded)) {
        names.add(method.getName());
      }
    }
    return "there is no method "
        + Names.quote(name)
        + Names.nearest(name, names).map(near -> " (did you mean '" + near + "'?)").orElse("");
  }

  private String wanted() {
    String returned = MethodOutline.simpleName(guarded.getReturnType().asErasure().getActualName());
    return (mustBeStatic ? "static " : "")
        + returned
        + " "
        + name
        + list(parameters)
        + ", with or without a Throwable at the end,";
  }

  private String describe(MethodDescription overload) {
    return name + list(overload.getParameters().asTypeList().asErasures());
  }

  private static String list(TypeList types) {
    StringJoiner names = new StringJoiner(", ", "(", ")");
    for (TypeDescription type : types) {
      names.add(MethodOutline.simpleName(type.getActualName()));
    }
    return names.toString();
  }
}
