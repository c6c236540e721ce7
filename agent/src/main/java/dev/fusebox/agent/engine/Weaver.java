package dev.fusebox.agent.engine;

import dev.fusebox.agent.weave.Candidates;
import dev.fusebox.agent.weave.ClassScan;
import dev.fusebox.agent.weave.Descriptions;
import dev.fusebox.agent.weave.Hierarchy;
import dev.fusebox.agent.weave.Inliner;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sees every class as it is loaded or transformed again, and weaves the few that need it. */
final class Weaver implements ClassFileTransformer {
  private final WovenMethods methods;

  Weaver(WovenMethods methods) {
    this.methods = methods;
  }

  @Override
  public byte @Nullable [] transform(
      Module module,
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (internalName != null && !LoadedClasses.isApplications(module, loader, internalName)) {
      return null;
    }
    Wanted wanted = methods.wanted();
    if (internalName != null
        && wanted.patterns.isEmpty()
        && !Hierarchy.mayBeAnnotated(internalName)) {
      return null;
    }
    Hierarchy hierarchy = Hierarchy.of(loader);
    ClassScan scan = hierarchy.define(bytes);
    if (!LoadedClasses.isApplications(module, loader, scan.name())
        || !Candidates.mayHaveAny(hierarchy, scan, wanted.patterns)) {
      return null;
    }
    String name = scan.name().replace('/', '.');
    try {
      Descriptions types = new Descriptions(hierarchy, name, bytes);
      Map<String, Integer> ids =
          methods.admit(hierarchy, name, new Candidates(hierarchy, scan, bytes), types);
      return ids.isEmpty() ? null : Inliner.weave(types, ids);
    } catch (RuntimeException | LinkageError e) {
      methods.fail(hierarchy, name, e);
      return null;
    }
  }
}
