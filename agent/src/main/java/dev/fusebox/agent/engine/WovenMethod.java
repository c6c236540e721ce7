package dev.fusebox.agent.engine;

import dev.fusebox.agent.engine.family.FamilyMember;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Resolution;
import dev.fusebox.control.Status.Problem;
import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.core.kind.ChainBuilder;
import dev.fusebox.core.kind.GuardStore;
import dev.fusebox.core.settings.MethodSettings;
import dev.fusebox.core.site.Site;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A method that has a site, with the settings in force on it. */
final class WovenMethod {
  final Candidate candidate;
  final Site site;
  final FamilyMember member;
  final int id;
  volatile MethodSettings settings;
  @Nullable Problem problem;
  private final GuardStore guards;

  WovenMethod(Candidate candidate, Site site, FamilyMember member, GuardStore guards) {
    this.guards = guards;
    this.candidate = candidate;
    this.site = site;
    this.member = member;
    this.id = Bridge.add(site);
    member.siteId(id);
    this.settings = candidate.settings(List.of());
  }

  /** Puts usable settings in force. False if they are not usable. */
  boolean configure(Resolution resolution) {
    if (resolution.links() == null) {
      return false;
    }
    settings = resolution.settings();
    String key = candidate.hierarchy().id() + " " + candidate.name() + " " + candidate.key();
    site.configure(
        new ChainBuilder(
                guards, site.target(), site.method(), key, resolution.links(), settings.byKind())
            .build(settings.sections()));
    site.target().guards(site.chain());
    site.method().clearProblems();
    if (resolution.warning() != null) {
      site.method().listProblem(resolution.warning());
    }
    member.markUsable();
    return true;
  }

  /** Whether any settings have ever been in force. */
  boolean isConfigured() {
    return member.isUsable();
  }

  void close() {
    Bridge.remove(id);
    guards.keepOnly(site.method(), Set.of());
  }
}
