package dev.fusebox.agent.weave;

import dev.fusebox.agent.guard.limiter.LimiterSettings;
import dev.fusebox.agent.pipeline.Links;
import dev.fusebox.agent.pipeline.Links.FallbackMethod;
import dev.fusebox.agent.pipeline.Links.Member;
import dev.fusebox.agent.pipeline.Links.Returns;
import dev.fusebox.agent.settings.GuardSettings;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.control.text.Names;
import dev.fusebox.control.text.ShortNames;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
      case RATE_LIMITED -> checkLimit(guard);
      case CIRCUIT_BREAKER -> checkBreaker(guard);
      case RETRY -> checkRetry(guard);
      case BULKHEAD -> checkBulkhead(guard);
      case FALLBACK -> checkFallback(guard);
      case SWITCHABLE -> require(!guard.text("value").isEmpty(), "value: name the feature");
      default -> {}
    }
  }

  private static void checkLimit(GuardSettings guard) {
    LimiterSettings limit = guard.limiter();
    double grantable = limit.burst() + limit.rate().perSecond() * limit.maxWaitNanos() / 1e9;
    require(
        guard.whole("cost") <= grantable,
        "cost: it is more than the limit ever grants at once, so every call would be refused;"
            + " lower it, or raise the rate or the burst");
  }

  private void checkBreaker(GuardSettings guard) {
    var unused = guard.breaker(0);
    checkExceptions(guard);
    String judge = guard.text("failWhen");
    if (judge.isEmpty()) {
      return;
    }
    MethodDescription guarded = types.method(candidate);
    for (MethodDescription method : Descriptions.named(types.type(candidate.owner), judge)) {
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

  private void checkRetry(GuardSettings guard) {
    checkExceptions(guard);
    checkOutsideTransaction();
    require(
        guard.nanos("maxBackoff") >= guard.nanos("backoff"),
        "maxBackoff: it is shorter than backoff; raise it, or leave it out");
  }

  private void checkBulkhead(GuardSettings guard) {
    var unused = guard.bulkhead();
    require(
        !guard.usesThreadPool() || !candidate.method.is(Opcodes.ACC_SYNCHRONIZED),
        "isolation: a pool's thread could never enter a synchronized method while its caller"
            + " waits there; use SEMAPHORE, or synchronize inside the body");
  }

  private void checkFallback(GuardSettings guard) {
    checkExceptions(guard);
    checkOutsideTransaction();
    boolean named = !guard.text("value").isEmpty();
    if (guard.nanos("lastGood") == 0) {
      require(named, "value: name the fallback method, or set lastGood");
    } else {
      require(
          !candidate.keys.isEmpty() || guard.flag("sameForAll"),
          "lastGood: one caller's result could be served to another; mark the parameter that says"
              + " who is asking with @Key, or set sameForAll = true");
      require(
          returns != Returns.FLUX && !candidate.method.descriptor.endsWith(")V"),
          "lastGood: the method has no single result to keep; name a fallback method");
    }
    if (named) {
      fallbacks.addAll(new FallbackFinder(candidate, guard, types).find());
    }
  }

  private void checkOutsideTransaction() {
    require(
        !candidate.writesInTransaction,
        "would run inside the method's @Transactional, so half of its writes could commit; move"
            + " it to a caller outside the transaction, or make the transaction read-only");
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
