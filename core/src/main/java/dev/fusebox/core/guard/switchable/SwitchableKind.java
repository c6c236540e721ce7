package dev.fusebox.core.guard.switchable;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.call.Decision;
import dev.fusebox.core.call.Guard;
import dev.fusebox.core.call.Permit;
import dev.fusebox.core.call.Refusal;
import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.kind.Attribute;
import dev.fusebox.core.kind.Attributes;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardKind;
import dev.fusebox.core.kind.ValueType;
import org.jspecify.annotations.Nullable;

/** Declares {@code @Switchable}. */
public final class SwitchableKind extends GuardKind {
  public static final Attribute<String> FEATURE =
      Attribute.own("value", ValueType.TEXT, null, "The feature's name.");

  public static final SwitchableKind KIND = new SwitchableKind();

  private SwitchableKind() {
    super("Switchable", FEATURE);
  }

  @Override
  public String title() {
    return "Feature switch";
  }

  @Override
  public boolean appliesTo(TargetKind kind) {
    return kind == TargetKind.METHOD || kind == TargetKind.ROUTE;
  }

  @Override
  public void check(Attributes guard) {
    require(!guard.get(FEATURE).isEmpty(), "value: name the feature");
  }

  @Override
  protected void install(Attributes guard, ChainBuilder chain) {
    String key = key() + ":" + guard.get(FEATURE);
    Switchboard.Feature feature = chain.service(Switchboard.class).feature(guard.get(FEATURE));
    feature.usedBy(chain.users(key));
    Refusal off = new Refusal(Outcome.OFF, chain.target().name() + " is switched off", 0);
    chain.add(
        new Guard() {
          @Override
          public Decision enter(@Nullable Invocation invocation, long now) {
            return feature.isOn() ? Permit.FREE : off;
          }
        });
  }
}
