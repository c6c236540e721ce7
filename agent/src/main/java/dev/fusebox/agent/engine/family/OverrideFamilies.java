package dev.fusebox.agent.engine.family;

import dev.fusebox.agent.weave.Candidate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The family of a method is all the woven methods that override or implement it. Families are
 * changed under the lock on woven methods, and calls read them without one.
 */
public final class OverrideFamilies {
  private final Map<String, List<FamilyMember>> byReference = new HashMap<>();
  private final Map<String, List<FamilyMember>> woven = new HashMap<>();
  private final Map<String, List<FamilyMember.Unusable>> unusable = new HashMap<>();

  /** Adds a method to its families. In one that has a proxy, every member is screened. */
  public void add(FamilyMember method) {
    String reference = method.candidate.reference();
    woven.putIfAbsent(reference, new ArrayList<>(1));
    woven.get(reference).add(method);
    for (FamilyMember.Unusable heir : unusable.getOrDefault(reference, List.of())) {
      method.disable(heir);
    }
    for (List<FamilyMember> family : method.relatives) {
      family.add(method);
      boolean hasProxy = false;
      for (FamilyMember member : family) {
        hasProxy |= member.candidate.isProxy();
      }
      for (FamilyMember member : hasProxy ? family : List.<FamilyMember>of()) {
        member.screen();
      }
    }
  }

  public void remove(FamilyMember method) {
    woven.getOrDefault(method.candidate.reference(), new ArrayList<>()).remove(method);
    for (List<FamilyMember> family : method.relatives) {
      family.remove(method);
    }
  }

  /**
   * Takes a method's guards away on the objects of one subclass. Either class may be woven first.
   *
   * @param failure the message that their calls throw; null if they run unguarded
   */
  public void disable(String reference, String subclass, @Nullable String failure) {
    FamilyMember.Unusable heir = new FamilyMember.Unusable(subclass, failure);
    List<FamilyMember.Unusable> known =
        unusable.computeIfAbsent(reference, unused -> new ArrayList<>());
    if (!known.contains(heir)) {
      known.add(heir);
      woven.getOrDefault(reference, List.of()).forEach(method -> method.disable(heir));
    }
  }

  /** Whether a woven method implements this one. */
  public boolean isImplemented(Candidate method) {
    return !of(method.reference()).isEmpty();
  }

  /** The family of a method, as its members come and go. */
  List<FamilyMember> of(String reference) {
    List<FamilyMember> family = byReference.get(reference);
    if (family == null) {
      family = new CopyOnWriteArrayList<>();
      byReference.put(reference, family);
    }
    return family;
  }
}
