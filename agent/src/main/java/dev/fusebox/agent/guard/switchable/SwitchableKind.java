package dev.fusebox.agent.guard.switchable;

import dev.fusebox.agent.call.Decision;
import dev.fusebox.agent.call.Guard;
import dev.fusebox.agent.call.Permit;
import dev.fusebox.agent.call.Refusal;
import dev.fusebox.agent.invoke.Invocation;
import dev.fusebox.agent.kind.Attribute;
import dev.fusebox.agent.kind.Attributes;
import dev.fusebox.agent.kind.ChainBuilder;
import dev.fusebox.agent.kind.GuardKind;
import dev.fusebox.agent.kind.GuardedMethod;
import dev.fusebox.agent.kind.ValueType;
import dev.fusebox.control.Outcome;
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
  public void check(Attributes guard, GuardedMethod method) {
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
