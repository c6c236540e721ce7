package dev.fusebox.core.scope;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One entry on a thread's stack of scopes, which is the agent's only thread-local.
 *
 * <p>The thread-local holds a plain array with none of our objects in it between calls, so a pooled
 * thread never keeps the agent's class loader alive after a detach. A scope is opened and closed on
 * one thread, innermost first.
 */
public abstract class Scope implements AutoCloseable {
  private static final ThreadLocal<@Nullable Object[]> TOP = new ThreadLocal<>();

  /** Holds each thread's cell for {@link #task} for as long as the thread and the agent live. */
  private static final Map<Object, @Nullable Scope[]> TASK_CELLS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private @Nullable Object @Nullable [] top;
  private @Nullable Scope outer;

  /** The innermost scope of this thread. */
  public static @Nullable Scope innermost() {
    @Nullable Object[] top = TOP.get();
    return top == null ? null : (Scope) top[0];
  }

  /** Whether this thread is in any scope, or in a task that has one. */
  public static boolean isInAny() {
    @Nullable Object[] top = TOP.get();
    if (top == null || top[0] != null) {
      return top != null;
    }
    @Nullable Scope[] cell = taskCell(top);
    return cell != null && cell[0] != null;
  }

  /** The innermost scope of this thread that has the given type. */
  public static <S> @Nullable S find(Class<S> type) {
    return find(type, innermost());
  }

  private static <S> @Nullable S find(Class<S> type, @Nullable Scope innermost) {
    Scope scope = innermost;
    while (scope != null && !type.isInstance(scope)) {
      scope = scope.outer;
    }
    return type.cast(scope);
  }

  /** As {@link #find}, or else the {@link #task}'s scope. It reads the thread-local only once. */
  public static <S> @Nullable S findOrTask(Class<S> type) {
    @Nullable Object[] top = TOP.get();
    S found = top == null ? null : find(type, (Scope) top[0]);
    @Nullable Scope[] cell = found == null ? taskCell(top) : null;
    return cell == null ? found : type.cast(cell[0]);
  }

  /**
   * The scope of the task that a pool is running on this thread. It is not on the stack: after a
   * detach nothing would take it off, so the thread holds it only weakly.
   */
  public static @Nullable Scope task() {
    @Nullable Scope[] cell = taskCell(TOP.get());
    return cell == null ? null : cell[0];
  }

  public static void task(@Nullable Scope scope) {
    @Nullable Object[] holder = holder();
    @Nullable Scope[] cell = taskCell(holder);
    if (cell == null) {
      cell = new Scope[1];
      TASK_CELLS.put(holder, cell);
      holder[1] = new WeakReference<>(cell);
    }
    cell[0] = scope;
  }

  private static @Nullable Scope @Nullable [] taskCell(@Nullable Object @Nullable [] holder) {
    return holder != null && holder[1] instanceof WeakReference<?> cell
        ? (Scope[]) cell.get()
        : null;
  }

  private static @Nullable Object[] holder() {
    @Nullable Object[] holder = TOP.get();
    if (holder == null) {
      holder = new Object[2];
      TOP.set(holder);
    }
    return holder;
  }

  /** The scope that was innermost when this one opened. */
  public final @Nullable Scope outer() {
    return outer;
  }

  /** Makes this the innermost scope of this thread. */
  public final void open() {
    @Nullable Object[] holder = holder();
    outer = (Scope) holder[0];
    holder[0] = this;
    top = holder;
  }

  /** Leaves this scope, and any inside it that a stack overflow left open. */
  @Override
  public final void close() {
    if (top != null) {
      top[0] = outer;
      top = null;
    }
    onClose();
  }

  /** Runs each time that {@link #close} is called. */
  protected void onClose() {}
}
