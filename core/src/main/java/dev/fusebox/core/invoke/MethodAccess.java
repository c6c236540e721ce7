package dev.fusebox.core.invoke;

import dev.fusebox.core.Log;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** The agent's access to one woven method and the class around it. */
public final class MethodAccess {
  private static final int MAX_PROBLEMS = 4;

  private final String name;
  private final Set<String> problems = new CopyOnWriteArraySet<>();
  private final Anchor anchor;
  private volatile WeakReference<@Nullable Binding> binding = new WeakReference<>(null);
  private volatile boolean warned;

  /** Whether the agent has ever called the method itself. It sets this before it does. */
  private boolean reenters;

  /** Ties an object's life to a class. */
  public interface Anchor {
    /** Keeps an object for as long as a class lives, or until the agent detaches. */
    void keep(Class<?> owner, Object value);
  }

  public MethodAccess(String name, Anchor anchor) {
    this.name = name;
    this.anchor = anchor;
  }

  /** The method's name as a target. */
  public String name() {
    return name;
  }

  /** Says once that the application's own code failed under a guard. */
  public void warnOnce(String message) {
    if (!warned) {
      warned = true;
      Log.warn(name + ": " + message);
    }
  }

  /** Lists a way in which a guard cannot do its job, until the settings change. */
  public void listProblem(String problem) {
    if (problems.size() < MAX_PROBLEMS && problems.add(problem)) {
      Log.warn(name + ": " + problem);
    }
  }

  public List<String> problems() {
    return List.copyOf(problems);
  }

  public void clearProblems() {
    problems.clear();
  }

  /** Whether the call that is entering is the agent's own, which has passed its guards already. */
  public boolean takeReentry() {
    return reenters && Reentry.take(this);
  }

  Reentry reentry() {
    reenters = true;
    return new Reentry(this);
  }

  /** The handles for some links, given the access of the class that declares the method. */
  public MemberHandles handles(Lookup caller, MemberRefs links) {
    return binding(caller).handles(links);
  }

  Binding binding(Lookup caller) {
    Binding bound = binding.get();
    return bound != null ? bound : bind(caller);
  }

  private synchronized Binding bind(Lookup caller) {
    Binding bound = binding.get();
    if (bound == null) {
      bound = new Binding(caller);
      anchor.keep(caller.lookupClass(), bound);
      binding = new WeakReference<>(bound);
    }
    return bound;
  }
}
