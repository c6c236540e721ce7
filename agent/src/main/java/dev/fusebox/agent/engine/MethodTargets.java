package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.DeclaredResult;
import dev.fusebox.core.site.Site;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Target;
import dev.fusebox.core.target.Targets;
import dev.fusebox.core.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * The targets of woven methods. Sites of one name, in different class loaders, share a target. One
 * that has lost its last site stays listed for a minute, so that a fault's figures can still be
 * read and a redeployed method keeps its totals.
 */
final class MethodTargets {
  private static final long LINGER_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Targets targets;
  private final Clock clock;
  private final Map<Target, List<Site>> sites = new HashMap<>();
  private final Map<Target, Long> unusedSince = new HashMap<>();

  MethodTargets(Targets targets, Clock clock) {
    this.targets = targets;
    this.clock = clock;
  }

  Target target(Candidate method) {
    Target target = targets.method(method.name(), method.signature(), method.aliases());
    target.resultType(new DeclaredResult(method));
    return target;
  }

  void use(Site site) {
    unusedSince.remove(site.target());
    sites.putIfAbsent(site.target(), new ArrayList<>(1));
    sites.get(site.target()).add(site);
  }

  void release(Site site) {
    Target target = site.target();
    List<Site> left = sites.getOrDefault(target, new ArrayList<>());
    left.remove(site);
    target.guards(left.isEmpty() ? GuardView.NONE : left.get(left.size() - 1).chain());
    if (left.isEmpty()) {
      sites.remove(target);
      unusedSince.put(target, clock.nanoTime());
    }
  }

  void sweep(long now) {
    for (var unused = unusedSince.entrySet().iterator(); unused.hasNext(); ) {
      Map.Entry<Target, Long> entry = unused.next();
      if (now - entry.getValue() >= LINGER_NANOS || !entry.getKey().meter().isUsed()) {
        targets.remove(entry.getKey());
        unused.remove();
      }
    }
  }
}
