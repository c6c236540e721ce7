package dev.fusebox.integrations.client.resource;

import dev.fusebox.core.scope.Activity.Resource;
import dev.fusebox.core.scope.Deadline;
import dev.fusebox.integrations.client.WireErrors;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Exit;
import dev.fusebox.integrations.hook.Handler;
import dev.fusebox.integrations.hook.Handlers;
import java.sql.SQLTransientException;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Notes what a body opens under a deadline, so that it can be closed if the body returns it too
 * late. It also refuses to lend to a body whose grace is nearly over: the pool would find its check
 * of each idle connection refused, and would throw them all away.
 */
public final class ResourceHandlers implements Handlers {
  /** How much of the grace a pool needs to check a connection. */
  private static final long CHECK_NANOS = Deadline.GRACE_NANOS / 4;

  public ResourceHandlers() {}

  @Override
  public Handler handler(String role, Class<?> hooked) {
    return (self, args) -> {
      Deadline deadline = Deadline.current();
      return deadline == null ? null : enter(role, self, deadline);
    };
  }

  private static @Nullable Exit enter(String role, Object self, Deadline deadline) {
    return switch (role) {
      case "getConnection" ->
          isOutOfTime(deadline)
              ? Answer.throwing(sqlRefusal())
              : (returned, thrown) -> note(deadline, returned, self);
      case "borrowObject" ->
          isOutOfTime(deadline) ? Answer.throwing(new NoSuchElementException(refusal())) : null;
      case "uninterrupted" -> Exit.closing(deadline.holdInterrupt());
      case "openSelf" -> (returned, thrown) -> note(deadline, self, null);
      case "part" ->
          deadline.activity().openings(self).isEmpty()
              ? null
              : (returned, thrown) -> note(deadline, returned, null);
      default -> (returned, thrown) -> note(deadline, returned, null);
    };
  }

  private static boolean isOutOfTime(Deadline deadline) {
    return deadline.forbidsIo() && deadline.graceLeftNanos() < CHECK_NANOS;
  }

  /** The cast keeps the verifier from loading the class, since {@code java.sql} may be absent. */
  private static Throwable sqlRefusal() {
    return Throwable.class.cast(new SQLTransientException(refusal(), "57014"));
  }

  private static String refusal() {
    return String.valueOf(WireErrors.deadlinePassed().getMessage());
  }

  private static @Nullable Answer note(
      Deadline deadline, @Nullable Object opened, @Nullable Object source) {
    if (opened instanceof AutoCloseable closeable) {
      deadline.activity().opened(new Resource(opened, closeable, source));
    }
    return null;
  }
}
