package dev.fusebox.integrations.foreign.sentinel;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.context.Context;
import com.alibaba.csp.sentinel.slotchain.ResourceWrapper;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeException;
import com.alibaba.csp.sentinel.slots.block.degrade.DegradeRuleManager;
import com.alibaba.csp.sentinel.slots.block.degrade.circuitbreaker.CircuitBreaker;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.system.SystemBlockException;
import com.alibaba.csp.sentinel.util.TimeUtil;
import dev.fusebox.control.Outcome;
import dev.fusebox.control.TargetKind;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.integrations.foreign.ForeignGuard;
import dev.fusebox.integrations.foreign.ForeignSettings;
import dev.fusebox.integrations.foreign.ForeignTarget;
import dev.fusebox.integrations.foreign.ForeignTarget.Role;
import dev.fusebox.integrations.foreign.ForeignTargets;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import dev.fusebox.integrations.hook.Internals;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Counts each entry once, as it is blocked or as it exits. A resource becomes a target only once it
 * has a rule, because Sentinel's adapters make a resource of every URL.
 */
public final class SentinelHandlers implements Handlers {
  private final ForeignTargets targets;
  private final DegradeRules degradeRules;
  private final FlowRules flowRules;
  private final SampledEntries sampled;

  /** The resources that have had a rule. Sentinel itself stops at 6,000. */
  private final Map<String, Resource> resources = new ConcurrentHashMap<>();

  /** Counts the entries of one resource that are blocked. */
  private record Resource(String name, ForeignTarget target) implements Exit {
    @Override
    public @Nullable Answer exit(@Nullable Object returned, @Nullable Throwable thrown) {
      if (thrown instanceof BlockException block) {
        target.meter().untimed(refusalOf(block));
      }
      return null;
    }
  }

  public SentinelHandlers(ForeignTargets targets, Internals internals)
      throws ReflectiveOperationException {
    this.targets = targets;
    degradeRules = new DegradeRules(internals);
    flowRules = new FlowRules(internals);
    sampled = new SampledEntries(internals);
    targets.onDependencyCall(sampled);
  }

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return switch (role) {
      case "entry" -> (self, args) -> entry((Context) args[0], (ResourceWrapper) args[1]);
      case "exit" -> (self, args) -> exit((Context) args[0], (ResourceWrapper) args[1]);
      default -> (self, args) -> changed((CircuitBreaker) self, args[0], args[1]);
    };
  }

  private @Nullable Resource find(String name) {
    Resource known = resources.get(name);
    if (known != null || !(FlowRuleManager.hasConfig(name) || DegradeRuleManager.hasConfig(name))) {
      return known;
    }
    ForeignTarget target = targets.target(TargetKind.SENTINEL, name);
    return resources.computeIfAbsent(
        name,
        key -> {
          // The rules are looked up by this very string, which the map keeps alive.
          target.guard(Role.BREAKER).show(key, degradeRules);
          target.guard(Role.LIMITER).show(key, flowRules);
          return new Resource(key, target);
        });
  }

  private @Nullable Exit entry(Context context, ResourceWrapper wrapper) {
    Resource resource = find(wrapper.getName());
    SampledCall call = resource == null ? null : resource.target().sample();
    if (call != null) {
      sampled.add(context.getCurEntry(), call);
    }
    return resource;
  }

  private @Nullable Exit exit(Context context, ResourceWrapper wrapper) {
    Resource resource = find(wrapper.getName());
    if (resource == null) {
      return null;
    }
    Entry entry = context.getCurEntry();
    sampled.remove(entry);
    if (entry.getBlockError() == null) {
      Throwable error = entry.getError();
      long millis = TimeUtil.currentTimeMillis() - entry.getCreateTimestamp();
      resource
          .target()
          .meter()
          .record(
              error == null ? Outcome.OK : ForeignGuard.outcomeOf(error),
              TimeUnit.MILLISECONDS.toNanos(millis));
    }
    return null;
  }

  private static Outcome refusalOf(BlockException block) {
    if (block instanceof DegradeException) {
      return Outcome.OPEN;
    }
    if (block instanceof SystemBlockException) {
      return Outcome.SHED;
    }
    return block.getRule() instanceof FlowRule rule
            && rule.getGrade() == RuleConstant.FLOW_GRADE_THREAD
        ? Outcome.FULL
        : Outcome.LIMITED;
  }

  /** A rule may name its resources by a regular expression, so the breaker's own is looked for. */
  private @Nullable Exit changed(CircuitBreaker breaker, Object from, Object to) {
    for (Resource resource : resources.values()) {
      if (degradeRules.breakersOf(resource.name()).contains(breaker)) {
        String reason = "Sentinel moved it from " + from + " to " + to;
        if (from == CircuitBreaker.State.CLOSED) {
          reason += "; " + ForeignSettings.describe(degradeRules.stats(breaker));
        }
        resource.target().breakerChanged(DegradeRules.stateOf((CircuitBreaker.State) to), reason);
      }
    }
    return null;
  }
}
