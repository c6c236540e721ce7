package dev.fusebox.core.guard.fallback;

import dev.fusebox.control.TargetKind;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.guard.retry.SingleUseArguments;
import dev.fusebox.core.invoke.Literal;
import dev.fusebox.core.invoke.MemberRefs;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.GuardedMethod;
import dev.fusebox.core.kind.ValueType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Declares {@code @Fallback}. */
public final class FallbackKind extends GuardKind {
  private static final Attribute<String> VALUE =
      Attribute.own("value", ValueType.METHOD, "", "The fallback method's name.")
          .onlyOn(TargetKind.METHOD);
  private static final Attribute<String> IN =
      Attribute.own("in", ValueType.TEXT, "", "A class that has it as a static method.")
          .onlyOn(TargetKind.METHOD);
  static final Attribute<Long> LAST_GOOD =
      Attribute.own(
              "lastGood",
              ValueType.OPTIONAL_DURATION,
              "",
              "For how long the last good result may be served.")
          .onlyOn(TargetKind.METHOD);
  private static final Attribute<Boolean> SAME_FOR_ALL =
      Attribute.own(
              "sameForAll", ValueType.FLAG, "false", "The result does not depend on who is asking.")
          .onlyOn(TargetKind.METHOD);
  static final Attribute<String> RETURN =
      Attribute.own(
              "return",
              ValueType.LITERAL,
              "",
              "What a method returns in place of a fallback method: null, empty or a literal.")
          .onlyOn(TargetKind.METHOD)
          .onlyAsSetting();
  private static final Attribute<Long> STATUS =
      ofFixedAnswer("status", ValueType.whole(200, 599), "200", "The fixed answer's status.");
  private static final Attribute<String> BODY =
      ofFixedAnswer("body", ValueType.TEXT, "", "The fixed answer's body.");
  private static final Attribute<String> CONTENT_TYPE =
      ofFixedAnswer("contentType", ValueType.TEXT, null, "The body's media type.");
  private static final Attribute<List<String>> METHODS =
      ofFixedAnswer(
          "methods", ValueType.WORDS, null, "The HTTP methods that a status under 400 may answer.");

  public static final FallbackKind KIND = new FallbackKind();

  private FallbackKind() {
    super(
        "Fallback",
        VALUE,
        IN,
        LAST_GOOD,
        SAME_FOR_ALL,
        RETURN,
        Attribute.ON,
        Attribute.IGNORE,
        STATUS,
        BODY,
        CONTENT_TYPE,
        METHODS);
  }

  private static <T> Attribute<T> ofFixedAnswer(
      String name, ValueType<T> type, @Nullable String initial, String description) {
    return Attribute.own(name, type, initial, description)
        .onlyOn(TargetKind.ROUTE, TargetKind.HTTP);
  }

  @Override
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD || STATUS.appliesTo(kind);
  }

  @Override
  public String derive(Attribute<?> attribute, Attributes guard) {
    if (attribute == CONTENT_TYPE) {
      String body = guard.get(BODY);
      return body.startsWith("{") || body.startsWith("[")
          ? "application/json"
          : "text/plain; charset=utf-8";
    }
    Set<String> methods = new LinkedHashSet<>(List.of("GET", "HEAD"));
    for (String pattern : guard.patterns()) {
      String method = TargetPattern.parse(pattern).httpMethod();
      if (method != null) {
        methods.add(method);
      }
    }
    return String.join(",", methods);
  }

  @Override
  public boolean isAddedBy(Attribute<?> attribute, String value) {
    return List.of(VALUE, LAST_GOOD, RETURN, STATUS, BODY).contains(attribute) && !value.isEmpty();
  }

  @Override
  public boolean isPerTester() {
    return true;
  }

  @Override
  public void check(Attributes guard) {
    require(
        guard.get(VALUE).isEmpty() || guard.get(RETURN).isEmpty(),
        "return: a fallback method is named too; keep one, and set value to '' to drop the method");
    String type = guard.get(CONTENT_TYPE);
    require(
        type.contains("/") && type.chars().allMatch(c -> c >= ' ' && c <= '~'),
        "contentType: write a media type, such as application/json");
    require(
        guard.get(BODY).isEmpty() || !List.of(204L, 205L, 304L).contains(guard.get(STATUS)),
        "body: an answer with this status has none; leave it out");
  }

  @Override
  public void link(Attributes guard, GuardedMethod method) {
    method.requireNoWritingTransaction();
    String cache = method.resultCache();
    require(
        cache == null,
        "would answer inside "
            + cache
            + ", so its stand-in value would be cached and served after the outage; move it to"
            + " a caller outside the cache");
    boolean named = !guard.get(VALUE).isEmpty();
    boolean literal = !guard.get(RETURN).isEmpty();
    if (literal) {
      try {
        var unused = Literal.parse(guard.get(RETURN), method.returns(), method.resultType());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("return: " + e.getMessage(), e);
      }
    }
    if (guard.get(LAST_GOOD) == 0) {
      require(named || literal, "value: name the fallback method, or set lastGood");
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
    if (chain.target().kind() != TargetKind.METHOD) {
      List<String> methods =
          guard.get(METHODS).stream().map(method -> method.toUpperCase(Locale.ROOT)).toList();
      chain.recoverWith(
          new FixedAnswer(
              guard.get(STATUS).intValue(), guard.get(BODY), guard.get(CONTENT_TYPE), methods));
      return;
    }
    chain.countIgnored(guard.filter());
    Fallbacks fallbacks = new Fallbacks(guard, chain.links());
    chain.recoverWith(fallbacks);
    if (guard.get(LAST_GOOD) > 0) {
      chain.add(new LastGoodGuard(guard, fallbacks, chain));
    }
  }
}
