package dev.fusebox.core.call;

import dev.fusebox.core.invoke.Invocation;
import dev.fusebox.core.target.GuardView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One guard of one method: its step on a call's way in. Its {@link Permit} is its step on the way
 * out. Many threads use a guard at once, so whatever belongs to one call goes in the decision.
 */
public abstract class Guard implements GuardView {
  /**
   * Decides about one call, without blocking. Returning the same {@linkplain Decision#isShared
   * shared} permit each time lets calls pass without allocating.
   *
   * @param invocation never null if the guard {@link #readsArguments}
   */
  public abstract Decision enter(@Nullable Invocation invocation, long now);

  /**
   * What a tester's call meets in place of this shared guard, if its kind keeps state for each
   * tester. A guard that protects something real adds a step that still obeys the shared state, so
   * that a tester's header is no way round it.
   *
   * @param own the same guard over the tester's state
   */
  public List<Guard> forTester(Guard own) {
    return List.of(own);
  }

  /**
   * Whether the guard also applies to each later step of a call that has been admitted, as a
   * timeout does to each statement on a borrowed connection. It cannot refuse such a step.
   */
  public boolean followsAdmittedWork() {
    return false;
  }

  /** Whether {@link #enter} needs the call's arguments, which must then be boxed. */
  public boolean readsArguments() {
    return false;
  }

  /**
   * Whether the guard would refuse every call with these keys now, so that a retry is pointless.
   */
  public boolean refuses(@Nullable Invocation invocation, long now) {
    return false;
  }
}
