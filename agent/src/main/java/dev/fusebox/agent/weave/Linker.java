package dev.fusebox.agent.weave;

import dev.fusebox.agent.pipeline.Links;
import dev.fusebox.agent.pipeline.Links.FallbackMethod;
import dev.fusebox.agent.pipeline.Links.Member;
import dev.fusebox.agent.pipeline.Links.Returns;
import dev.fusebox.agent.settings.Declaration;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.settings.Section;
import dev.fusebox.agent.weave.check.BulkheadCheck;
import dev.fusebox.agent.weave.check.FallbackCheck;
import dev.fusebox.agent.weave.check.RateLimitCheck;
import dev.fusebox.agent.weave.check.RetryCheck;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Checks that a method's settings can work, and finds the parameters and methods that they name.
 * The agent and {@code fusebox check} both decide here what is unusable.
 */
final class Linker {
  private static final Type LEVEL = Type.getObjectType("dev/fusebox/Priority$Level");

  private final Candidate candidate;
  private final MethodSettings settings;
  private final Descriptions types;
  private final Returns returns;
  private final KeyFinder keys;
  private final List<FallbackMethod> fallbacks = new ArrayList<>();
  private final List<Member> judges = new ArrayList<>();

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
  Links link() {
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
    return new Links(
        new Member(
            candidate.holderName(), method.name, method.descriptor, method.is(Opcodes.ACC_STATIC)),
        returns,
        keys.keys(),
        cost(parameters),
        parameters.indexOf(LEVEL),
        fallbacks,
        judges);
  }

  private void check(GuardSettings guard) {
    guard.checkValues();
    if (guard.isKeyed()) {
      keys.require(guard.text("per"));
    }
    switch (guard.section()) {
      case RATE_LIMITED -> RateLimitCheck.check(guard);
      case CIRCUIT_BREAKER -> checkBreaker(guard);
      case RETRY -> {
        checkExceptions(guard);
        RetryCheck.check(guard, candidate.around);
      }
      case BULKHEAD ->
          BulkheadCheck.check(
              guard, candidate.around, candidate.method.is(Opcodes.ACC_SYNCHRONIZED));
      case FALLBACK -> checkFallback(guard);
      case SWITCHABLE -> require(!guard.text("value").isEmpty(), "value: name the feature");
      default -> {}
    }
  }

  /** Refuses two composed annotations that give one guard different settings. */
  private void checkUnambiguous() {
    Set<Section> seen = new HashSet<>();
    for (Declaration declared : candidate.declarations) {
      require(
          seen.add(declared.section()) || declared.section() == Section.RATE_LIMITED,
          "its annotations carry "
              + declared.section().annotation()
              + " twice, with different attributes; write the one that you mean beside them");
    }
  }

  private void checkBreaker(GuardSettings guard) {
    var unused = guard.breaker(0);
    checkExceptions(guard);
    String judge = guard.text("failWhen");
    if (judge.isEmpty()) {
      return;
    }
    MethodDescription guarded = types.method(candidate);
    for (MethodDescription method : types.named(types.type(candidate.owner), judge)) {
      if (method.getParameters().size() == 1
          && method.getReturnType().represents(boolean.class)
          && (method.isStatic() || !guarded.isStatic())
          && !method.equals(guarded)
          && canJudge(method.getParameters().get(0).getType().asErasure(), guarded)) {
        judges.add(Descriptions.member(method));
      }
    }
    require(
        !judges.isEmpty(),
        "failWhen: declare "
            + (guarded.isStatic() ? "static " : "")
            + "boolean "
            + judge
            + "(...) with one parameter: the result, or a Throwable");
  }

  private boolean canJudge(TypeDescription taken, MethodDescription guarded) {
    TypeDescription result = guarded.getReturnType().asErasure().asBoxed();
    return returns != Returns.VALUE
        || Descriptions.fits(result, taken.asBoxed())
        || Descriptions.isThrowable(taken);
  }

  private void checkFallback(GuardSettings guard) {
    checkExceptions(guard);
    boolean hasOneResult = returns != Returns.FLUX && !candidate.method.descriptor.endsWith(")V");
    FallbackCheck.check(guard, candidate.around, !candidate.keys.isEmpty(), hasOneResult);
    if (!guard.text("value").isEmpty()) {
      fallbacks.addAll(new FallbackFinder(candidate, guard, types).find());
    }
  }

  /** The compiler has checked the classes in an annotation; those in a rule are only text. */
  private void checkExceptions(GuardSettings guard) {
    for (String attribute : List.of("on", "ignore")) {
      for (String name :
          guard.isOverridden(attribute) ? guard.classes(attribute) : List.<String>of()) {
        require(
            ShortNames.binaryNames(name).stream()
                .anyMatch(each -> types.exists(each) && Descriptions.isThrowable(types.type(each))),
            attribute
                + ": "
                + Names.quote(name)
                + " is no exception class; write its full name, such as java.io.IOException");
      }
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
