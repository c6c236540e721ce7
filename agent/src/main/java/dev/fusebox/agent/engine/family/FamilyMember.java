package dev.fusebox.agent.engine.family;

import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.control.text.TargetPattern;
import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.site.Overriders;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A woven method, with its links to the woven methods that it overrides and that override it. */
public final class FamilyMember implements Overriders {
  final Candidate candidate;

  /** The family of each method that it overrides or implements. */
  final List<List<FamilyMember>> relatives = new ArrayList<>();

  private final List<FamilyMember> overrides;
  private final List<Unusable> unusable = new CopyOnWriteArrayList<>();
  private volatile Set<TargetPattern> namedBy = Set.of();
  private volatile boolean usable;
  private volatile boolean mockable;
  private @Nullable ScreenedSite screened;
  private int id;

  /** A subclass on whose objects the method's guards cannot work, and what their calls throw. */
  record Unusable(String subclass, @Nullable String failure) {}

  public FamilyMember(Candidate candidate, OverrideFamilies families) {
    this.candidate = candidate;
    boolean open = candidate.canBeOverridden() && !candidate.isProxy();
    this.overrides = open ? families.of(candidate.reference()) : List.of();
    for (String reference : candidate.implemented()) {
      relatives.add(families.of(reference));
    }
  }

  /** Says under which id the bridge has the method's site. */
  public void siteId(int id) {
    this.id = id;
  }

  /** Says which patterns, of rules and of faults, name the method now. */
  public void namedBy(Set<TargetPattern> patterns) {
    namedBy = patterns;
  }

  /** Says that settings have been put in force on it. */
  public void markUsable() {
    usable = true;
  }

  public boolean isUsable() {
    return usable;
  }

  /** From now on, has each call looked at first, since it may not be this method's to guard. */
  void screen() {
    if (screened == null) {
      screened = new ScreenedSite(Bridge.site(id), this);
      Bridge.replace(id, screened);
    }
  }

  /**
   * Notes that a mock library wove the method first, so that the guards run before the mock's code.
   */
  public void markMockable() {
    mockable = true;
    screen();
  }

  void disable(Unusable heir) {
    unusable.add(heir);
    screen();
  }

  @Nullable Unusable unusableOn(Object self) {
    for (Unusable heir : unusable) {
      if (isSubtype(self.getClass(), heir.subclass, false)) {
        return heir;
      }
    }
    return null;
  }

  boolean isMockable() {
    return mockable;
  }

  /** Whether it is a proxy's method that has so far left every call to a class. */
  public boolean onlyForwards() {
    return candidate.isProxy() && screened != null && !screened.hasHadCalls() && hasClassRelative();
  }

  /** Whether the object has a woven override, so that this method was reached by {@code super}. */
  @Override
  public boolean hasGuarded(@Nullable Object self) {
    if (overrides.isEmpty() || self == null) {
      return false;
    }
    for (FamilyMember override : overrides) {
      if (override.isPartOf(self.getClass())
          && (candidate.isAnnotated() || override.namedBy.containsAll(namedBy))) {
        return true;
      }
    }
    return false;
  }

  /** Whether a call that this method has guarded has met all that a relative would do to it. */
  boolean standsFor(FamilyMember inner) {
    return usable
        && namedBy.containsAll(inner.namedBy)
        && candidate.declarations().containsAll(inner.candidate.declarations());
  }

  /** Whether the two implement the same method, and one of them is a proxy's. */
  @SuppressWarnings("ReferenceEquality") // There is one list for each family.
  boolean sharesCallsWith(FamilyMember other) {
    if (candidate.isProxy() || other.candidate.isProxy()) {
      for (List<FamilyMember> family : relatives) {
        for (List<FamilyMember> others : other.relatives) {
          if (family == others) {
            return true;
          }
        }
      }
    }
    return false;
  }

  boolean hasClassRelative() {
    for (List<FamilyMember> family : relatives) {
      for (FamilyMember member : family) {
        if (!member.candidate.isProxy()) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a class to which this proxy forwards its calls guards them in its place. */
  boolean isGuardedIn(Class<?> target) {
    for (List<FamilyMember> family : relatives) {
      for (FamilyMember member : family) {
        if (!member.candidate.isProxy()
            && member.isPartOf(target)
            && member.namedBy.containsAll(namedBy)
            && isSubtype(target, candidate.ownerName(), true)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isPartOf(Class<?> type) {
    return isSubtype(type, candidate.holderName(), candidate.isInInterface());
  }

  /** Asking for a class's interfaces allocates, so it is done only where they can matter. */
  private static boolean isSubtype(@Nullable Class<?> type, String name, boolean interfacesToo) {
    if (type == null || type.getName().equals(name)) {
      return type != null;
    }
    if (interfacesToo) {
      for (Class<?> face : type.getInterfaces()) {
        if (isSubtype(face, name, true)) {
          return true;
        }
      }
    }
    return isSubtype(type.getSuperclass(), name, interfacesToo);
  }
}
