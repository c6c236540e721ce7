package dev.fusebox.agent.engine.family;

import dev.fusebox.agent.weave.Candidate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The family of a method is all the woven methods that override or implement it. Families are
 * changed under the lock on woven methods, and calls read them without one.
 */
public final class Families {
  private final Map<String, List<Member>> byReference = new HashMap<>();

  /** Adds a method to its families. In one that has a proxy, every member is screened. */
  public void add(Member method) {
    for (List<Member> family : method.relatives) {
      family.add(method);
      boolean hasProxy = false;
      for (Member member : family) {
        hasProxy |= member.candidate.isProxy();
      }
      for (Member member : hasProxy ? family : List.<Member>of()) {
        member.screen();
      }
    }
  }

  public void remove(Member method) {
    for (List<Member> family : method.relatives) {
      family.remove(method);
    }
  }

  /** Whether a woven method implements this one. */
  public boolean isImplemented(Candidate method) {
    return !of(method.reference()).isEmpty();
  }

  /** The family of a method, as its members come and go. */
  List<Member> of(String reference) {
    List<Member> family = byReference.get(reference);
    if (family == null) {
      family = new CopyOnWriteArrayList<>();
      byReference.put(reference, family);
    }
    return family;
  }
}
