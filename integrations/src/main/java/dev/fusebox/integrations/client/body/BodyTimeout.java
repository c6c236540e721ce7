package dev.fusebox.integrations.client.body;

import dev.fusebox.core.gate.GateCall;
import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.ClientCall;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a dependency's timeout when the response's head has come. The guards have judged
 * the call by then, so all that this does is to fail the body.
 */
public final class BodyTimeout {
  final Timer timer;
  private final ClientCall call;
  private final GateCall.Limit limit;
  private volatile @Nullable Alarm alarm;

  private BodyTimeout(ClientCall call, GateCall.Limit limit) {
    this.call = call;
    this.timer = call.timer();
    this.limit = limit;
  }

  /** Null if the call has no timeout, or its response has no body that is meant to end. */
  public static @Nullable BodyTimeout of(ClientCall call, BodyHead head) {
    GateCall.Limit limit = call.limit();
    return limit == null || head.length() == 0 || head.endless()
        ? null
        : new BodyTimeout(call, limit);
  }

  long leftNanos() {
    return limit.due() - timer.nanoTime();
  }

  /** Runs an action on a thread of the agent when the time is up, unless {@link #disarm}ed. */
  public void arm(Runnable action) {
    alarm = timer.after(leftNanos(), action);
  }

  public void disarm() {
    Alarm armed = alarm;
    if (armed != null) {
      timer.disarm(armed);
    }
  }

  /**
   * Notes that the body has timed out, and makes the client's exception, with ours as its cause.
   */
  public <T extends Throwable> T exception(Function<String, T> clients) {
    call.bodyTimedOut();
    Throwable ours = limit.exception().get();
    T failure = clients.apply(String.valueOf(ours.getMessage()));
    failure.initCause(ours);
    return failure;
  }
}
