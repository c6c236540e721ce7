package dev.fusebox.agent.engine;

import dev.fusebox.agent.bridge.Bridge;
import dev.fusebox.agent.engine.family.Member;
import dev.fusebox.agent.pipeline.Site;
import dev.fusebox.agent.settings.MethodSettings;
import dev.fusebox.agent.weave.Candidate;
import dev.fusebox.agent.weave.Resolution;
import dev.fusebox.control.Status.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A method that has a site, with the settings in force on it. */
final class WovenMethod {
  final Candidate candidate;
  final Site site;
  final Member member;
  final int id;
  volatile MethodSettings settings;
  @Nullable Problem problem;

  WovenMethod(Candidate candidate, Site site, Member member) {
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
    site.configure(settings, resolution.links());
    site.target().guards(site.view());
    if (resolution.warning() != null) {
      site.list(resolution.warning());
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
    site.close();
  }
}
