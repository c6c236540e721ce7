package dev.fusebox.core.guard.fallback;

import dev.fusebox.core.guard.retry.SingleUseArguments;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;

/** Declares {@code @Fallback}. */
public final class FallbackKind extends GuardKind {
  private static final Attribute<String> VALUE =
      Attribute.own("value", ValueType.METHOD, "", "The fallback method's name.");
  private static final Attribute<String> IN =
      Attribute.own("in", ValueType.TEXT, "", "A class that has it as a static method.");
  static final Attribute<Long> LAST_GOOD =
      Attribute.own(
          "lastGood",
          ValueType.OPTIONAL_DURATION,
          "",
          "For how long the last good result may be served.");
  private static final Attribute<Boolean> SAME_FOR_ALL =
      Attribute.own(
          "sameForAll", ValueType.FLAG, "false", "The result does not depend on who is asking.");

  public static final FallbackKind KIND = new FallbackKind();

  private FallbackKind() {
    super("Fallback", VALUE, IN, LAST_GOOD, SAME_FOR_ALL, Attribute.ON, Attribute.IGNORE);
  }

  @Override
  public boolean isAddedBy(Attribute<?> attribute, String value) {
    return (attribute == VALUE || attribute == LAST_GOOD) && !value.isEmpty();
  }

  @Override
  public boolean isPerTester() {
    return true;
  }

  @Override
  public void check(Attributes guard, GuardedMethod method) {
    method.requireNoWritingTransaction();
    String cache = method.resultCache();
    require(
        cache == null,
        "would answer inside "
            + cache
            + ", so its stand-in value would be cached and served after the outage; move it to"
            + " a caller outside the cache");
    boolean named = !guard.get(VALUE).isEmpty();
    if (guard.get(LAST_GOOD) == 0) {
      require(named, "value: name the fallback method, or set lastGood");
    } else {
      require(
          method.hasKey() || guard.get(SAME_FOR_ALL),
          "lastGood: one caller's result could be served to another; mark the parameter that says"
              + " who is asking with @Key, or set sameForAll = true");
      require(
          method.returns() != MemberRefs.Returns.STREAM && !method.isVoid(),
          "lastGood: the method has no single result to keep; name a fallback method");
    }
    if (!guard.filter().acceptsOnlyRefusals()) {
      SingleUseArguments.warnOfParameters(method);
    }
    if (named) {
      method.linkFallback(guard.get(VALUE), guard.get(IN), guard.declaredIn());
    }
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    chain.countIgnored(guard.filter());
    Fallbacks fallbacks = new Fallbacks(guard);
    chain.recoverWith(fallbacks);
    if (guard.get(LAST_GOOD) > 0) {
      chain.add(new LastGoodGuard(guard, fallbacks, chain));
    }
  }
}
