package dev.fusebox.agent.pipeline;

import dev.fusebox.Priority.Level;
import dev.fusebox.agent.context.CallerContext;
import dev.fusebox.agent.guard.retry.SingleUse;
import dev.fusebox.agent.scope.Scope;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiver and the arguments of a call, and the application's code that guards run on them. */
final class Invocation {
  final Site site;
  final Chain chain;
  final @Nullable Object self;
  final @Nullable Object[] args;
  private final Lookup caller;

  Invocation(
      Site site, Chain chain, Lookup caller, @Nullable Object self, @Nullable Object[] args) {
    this.site = site;
    this.chain = chain;
    this.caller = caller;
    this.self = self;
    this.args = args;
  }

  /** The same arguments under the settings that are in force now. */
  Invocation underCurrentChain() {
    Chain current = site.chain();
    return current == chain || !current.isAsync()
        ? this
        : new Invocation(site, current, caller, self, args);
  }

  Binding binding() {
    return site.binding(caller);
  }

  Handles handles() {
    return binding().handles(chain.links);
  }

  /** The keys, where {@link Links#keyIndex} says. What an accessor throws reaches the caller. */
  @Nullable Object @Nullable [] keys() {
    if (!chain.readsAccessors) {
      return args;
    }
    List<Links.Key> sources = chain.links.keys();
    @Nullable Object[] keys = new Object[sources.size()];
    for (int i = 0; i < keys.length; i++) {
      Links.Key source = sources.get(i);
      Object argument = args[source.parameter()];
      keys[i] = source.accessor() == null ? argument : access(i, argument);
    }
    return keys;
  }

  private @Nullable Object access(int key, @Nullable Object argument) {
    try {
      return handles().key(key, argument);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable checked) {
      throw new IllegalStateException("a key of " + site.target.name() + " failed", checked);
    }
  }

  /** The value of the {@code @Cost} parameter, or -1 if there is none. */
  long cost() {
    if (!chain.limits.costsVary() || !(args[chain.links.costParameter()] instanceof Number cost)) {
      return -1;
    }
    if (cost.longValue() < 0) {
      throw new IllegalArgumentException(
          "the @Cost of a call of " + site.target.name() + " is negative: " + cost);
    }
    return cost.longValue();
  }

  Level level() {
    int parameter = chain.links.priorityParameter();
    // The argument is a constant of the application's copy of the enum.
    return parameter >= 0 && args[parameter] instanceof Enum<?> given
        ? Level.valueOf(given.name())
        : chain.level;
  }

  /** This thread's context, unless the method is only observed and has nothing to run later. */
  CallerContext context() {
    return chain.onlyObserves && !site.target.hasFaults()
        ? CallerContext.NONE
        : CallerContext.capture(caller.lookupClass());
  }

  /** Whether a body that has run may have used up an argument. If so, that is listed. */
  boolean hasSingleUseArgument() {
    Class<?> found = SingleUse.find(args, chain.links.body().descriptor(), caller);
    if (found != null) {
      site.list(SingleUse.explain(found.getName()));
    }
    return found != null;
  }

  /** Runs the method's body from outside its woven frame. */
  @Nullable Object runBody() throws Throwable {
    site.reenters = true;
    try (Scope pass = new Reentry(site)) {
      pass.open();
      return handles().callBody(self, args);
    }
  }

  /** The class that declares the method. */
  Class<?> owner() {
    return caller.lookupClass();
  }
}
