package dev.fusebox.agent.hook;

import dev.fusebox.agent.weave.classfile.Hierarchy;
import dev.fusebox.agent.weave.classfile.TypeOutline;
import dev.fusebox.agent.weave.inline.Inliner;
import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import dev.fusebox.integrations.hook.Libraries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes hooks into a class's bytes, and gives each hooked method its site. */
final class HookWeaver {
  private final Libraries libraries;
  private final Attachments<ClassLoader, Map<String, Integer>> siteIds = new Attachments<>();
  private final Map<Integer, HookSite> allSites = new HashMap<>();
  private final Set<String> hookedClasses = new HashSet<>();
  private boolean closed;

  HookWeaver(Libraries libraries) {
    this.libraries = libraries;
  }

  /** The class with the hooks of these sets that apply to it, or null if none does. */
  byte @Nullable [] weave(
      ClassLoader loader, String internalName, byte[] bytes, List<HookIndex.Match> matches) {
    List<String> methods = TypeOutline.of(bytes).bodies();
    byte[] hooked = null;
    for (HookIndex.Match match : matches) {
      if (fits(match.set(), loader, new HashMap<>(Map.of(internalName, methods)))) {
        Map<String, Integer> ids = sites(match, loader, internalName.replace('/', '.'), methods);
        if (!ids.isEmpty()) {
          hooked = Inliner.weave(hooked == null ? bytes : hooked, new HookAdvice(), ids);
        }
      }
    }
    return hooked;
  }

  /**
   * Whether the library has every method that the set requires.
   *
   * @param methods those of each class that has been read, by its internal name
   */
  private boolean fits(HookSet set, ClassLoader loader, Map<String, List<String>> methods) {
    if (set.hooks().isEmpty()) {
      libraries.leaveAlone(set, loader, "no version of it is supported");
    }
    for (Hook hook : set.hooks()) {
      if (!hook.required()) {
        continue;
      }
      List<String> declared = methods.get(hook.internalName());
      if (declared == null) {
        byte[] bytes = Hierarchy.of(loader).bytes(hook.internalName());
        declared = bytes == null ? List.of() : TypeOutline.of(bytes).bodies();
        methods.put(hook.internalName(), declared);
      }
      if (hook.among(declared).isEmpty()) {
        libraries.leaveAlone(set, loader, "there is no " + hook.type() + "#" + hook.method());
      }
    }
    return !libraries.isUnfit(set, loader);
  }

  private Map<String, Integer> sites(
      HookIndex.Match match, ClassLoader loader, String className, List<String> methods) {
    Map<String, Integer> ids = new HashMap<>();
    for (Hook hook : match.hooks()) {
      for (String method : hook.among(methods)) {
        ids.put(method, site(match.set(), hook, loader, className, method));
      }
    }
    return ids;
  }

  /** A method keeps the site of its first hook, also when its class is transformed again. */
  private synchronized int site(
      HookSet set, Hook hook, ClassLoader loader, String className, String method) {
    Map<String, Integer> known = siteIds.attach(loader, new HashMap<>());
    String key = set.handlers() + " " + className + "#" + method;
    Integer id = known.get(key);
    if (id == null) {
      if (known.isEmpty()) {
        forgetUnloaded();
      }
      HookSite site = new HookSite(libraries, set, hook, loader, className);
      id = Bridge.add(site);
      known.put(key, id);
      allSites.put(id, site);
      hookedClasses.add(className);
      if (closed) {
        Bridge.remove(id);
      }
    }
    return id;
  }

  /** Each redeploy brings a new loader, and is the time to let go of earlier ones' sites. */
  private void forgetUnloaded() {
    for (var sites = allSites.entrySet().iterator(); sites.hasNext(); ) {
      Map.Entry<Integer, HookSite> site = sites.next();
      if (site.getValue().isGone()) {
        Bridge.remove(site.getKey());
        sites.remove();
      }
    }
  }

  synchronized boolean hasSitesIn(String className) {
    return hookedClasses.contains(className);
  }

  /** Makes all the code that was woven do nothing, and returns the binary names of its classes. */
  synchronized Set<String> close() {
    closed = true;
    for (int id : allSites.keySet()) {
      Bridge.remove(id);
    }
    return Set.copyOf(hookedClasses);
  }
}
