package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.classes.LoadedClasses;
import dev.fusebox.agent.engine.classes.MainPackage;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.classfile.ClassFilter;
import dev.fusebox.agent.weave.classfile.ClassScan;
import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.control.BreakerState;
import dev.fusebox.control.BreakerStats;
import dev.fusebox.core.guard.breaker.BreakerKind;
import dev.fusebox.core.guard.switchable.SwitchableKind;
import dev.fusebox.core.guard.switchable.Switchboard;
import dev.fusebox.core.settings.GuardSettings;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.target.GuardView;
import dev.fusebox.core.target.Targets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The annotated methods, in and beneath the main class's package, whose classes have not loaded
 * yet. They are listed, and their features can be switched, before their first call. The search
 * loads no class, and runs when somebody first asks.
 */
final class ExpectedMethods {
  private final WovenMethods woven;
  private final Targets targets;
  private final Switchboard switchboard;
  private @Nullable List<Candidate> found;

  ExpectedMethods(WovenMethods woven, Targets targets, Switchboard switchboard) {
    this.woven = woven;
    this.targets = targets;
    this.switchboard = switchboard;
  }

  /** The methods that were waiting to load at the first call of this. */
  synchronized List<Candidate> find() {
    if (found == null) {
      found = new ArrayList<>();
      ClassLoader loader = ClassLoader.getSystemClassLoader();
      Hierarchy hierarchy = Hierarchy.of(loader);
      for (String name : MainPackage.classNames()) {
        try {
          ClassScan scan = hierarchy.scan(name);
          if (scan != null && ClassFilter.mayHaveAny(hierarchy, scan, List.of())) {
            expect(LoadedClasses.methods(loader, name), found);
          }
        } catch (IllegalArgumentException unusable) {
          // It is reported if the class ever loads.
        }
      }
    }
    return found;
  }

  private void expect(List<Candidate> methods, List<Candidate> into) {
    for (Candidate method : methods) {
      // The lock keeps the class from being woven, and showing its real guards, meanwhile.
      synchronized (woven) {
        if (method.isAnnotated() && woven.lacks(method) && targets.find(method.name()) == null) {
          MethodSettings settings = method.settings(woven.wanted().rules);
          GuardView view = new Unloaded(settings);
          targets.method(method.name(), method.signature(), method.aliases()).guards(view);
          into.add(method);
          GuardSettings switchable = settings.enabled(SwitchableKind.KIND);
          if (switchable != null) {
            switchboard.expect(switchable.get(SwitchableKind.FEATURE), method.name());
          }
        }
      }
    }
  }

  private static final class Unloaded implements GuardView {
    private final List<String> sections;
    private final @Nullable BreakerStats breaker;

    Unloaded(MethodSettings settings) {
      sections = settings.sections();
      GuardSettings breaks = settings.enabled(BreakerKind.KIND);
      breaker = breaks == null ? null : BreakerKind.unused(breaks);
    }

    @Override
    public List<String> sections() {
      return sections;
    }

    @Override
    public @Nullable BreakerState breakerState(long now) {
      return breaker == null ? null : breaker.state();
    }

    @Override
    public @Nullable BreakerStats breaker(long now) {
      return breaker;
    }
  }
}
