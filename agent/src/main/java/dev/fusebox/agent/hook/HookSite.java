package dev.fusebox.agent.hook;

import dev.fusebox.core.bridge.Bridge;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Hook;
import dev.fusebox.integrations.hook.HookSet;
import dev.fusebox.integrations.hook.Libraries;
import java.lang.ref.WeakReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One hooked method. It finds its handler at the first call, and holds the handler and the class
 * weakly, because the bridge's table outlives the applications of a container.
 */
final class HookSite extends Bridge {
  private final Libraries libraries;
  private final HookSet set;
  private final Hook hook;
  private final WeakReference<ClassLoader> loader;
  private final String className;
  private volatile @Nullable WeakReference<Handler> handler;
  private volatile boolean reported;
  private @Nullable WeakReference<Class<?>> hooked;

  HookSite(Libraries libraries, HookSet set, Hook hook, ClassLoader loader, String className) {
    this.libraries = libraries;
    this.set = set;
    this.hook = hook;
    this.loader = new WeakReference<>(loader);
    this.className = className;
  }

  /** Whether the hooked class has been unloaded. */
  boolean isGone() {
    return loader.refersTo(null);
  }

  @Override
  @SuppressWarnings("NullAway") // Handlers know which of their arguments may be null.
  public @Nullable Object before(@Nullable Object self, @Nullable Object[] args) {
    try {
      WeakReference<Handler> bound = handler;
      Handler current = (bound == null ? bind() : bound).get();
      return current == null ? null : current.enter(self != null ? self : hooked.get(), args);
    } catch (Throwable failure) {
      report(failure);
      return null;
    }
  }

  @Override
  public boolean replaces(@Nullable Object token) {
    return token instanceof Answer;
  }

  @Override
  public @Nullable Object after(
      @Nullable Object token, @Nullable Object returned, @Nullable Throwable thrown)
      throws Throwable {
    Answer answer = null;
    try {
      answer = ((Exit) Objects.requireNonNull(token)).exit(returned, thrown);
    } catch (Throwable failure) {
      report(failure);
    }
    return answer == null ? super.after(token, returned, thrown) : answer.give();
  }

  /** Takes no lock, since it loads classes. Threads that race each make a handler; one stays. */
  private WeakReference<Handler> bind() throws ClassNotFoundException {
    Class<?> type = Class.forName(className, false, loader.get());
    hooked = new WeakReference<>(type);
    WeakReference<Handler> made = libraries.handler(set, hook, type);
    handler = made;
    return made;
  }

  private void report(Throwable failure) {
    if (!reported && !(failure instanceof VirtualMachineError)) {
      reported = true;
      libraries.failed(set, className, failure);
    }
  }
}
