package dev.fusebox.integrations.client.urlconnection;

import dev.fusebox.core.time.Alarm;
import dev.fusebox.core.time.Timer;
import dev.fusebox.integrations.client.GuardedCall;
import dev.fusebox.integrations.client.InjectedReply;
import dev.fusebox.integrations.client.ResponseHead;
import dev.fusebox.integrations.client.guard.GuardedBlockingRequest;
import dev.fusebox.integrations.hook.Answer;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way through the guards. The application may stop between two steps and never go
 * on, so an attempt that has waited a minute for its next step gives back what it holds.
 */
final class GuardedConnection extends GuardedBlockingRequest {
  private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

  enum Step {
    CONNECT,
    WRITE,
    READ
  }

  private final ResponseFields fields;
  private final Timer timer;

  /** Set only during a step, since the connection is the weak key to this object. */
  private @Nullable HttpURLConnection connection;

  private Step step = Step.CONNECT;
  private @Nullable Alarm idle;
  private boolean over;
  private boolean substituted;
  private volatile boolean disconnected;

  GuardedConnection(GuardedCall call, ResponseFields fields, Timer timer) {
    super(call, "HttpURLConnection");
    this.fields = fields;
    this.timer = timer;
  }

  /** What the hooked method must give; null to let it run, as it must when a step calls it. */
  @Nullable Answer take(Step next, HttpURLConnection taker) {
    synchronized (this) {
      if (connection != null) {
        return null;
      }
      if (over) {
        return substituted && next == Step.WRITE ? Answer.returning(nowhere()) : null;
      }
      disarm();
      connection = taker;
      step = next;
    }
    try {
      return run();
    } finally {
      synchronized (this) {
        connection = null;
        over = !isAttempting();
        idle = over ? null : timer.after(PATIENCE_NANOS, this::giveUp);
      }
    }
  }

  /** After a failure to connect, the application may try the same connection again. */
  synchronized boolean mayStartAgain() {
    return over && !substituted && step == Step.CONNECT;
  }

  /** Any thread may disconnect, also during a step. */
  void disconnected() {
    disconnected = true;
    giveUp();
  }

  private synchronized void giveUp() {
    if (connection == null && !over) {
      over = true;
      disarm();
      abandon();
    }
  }

  private void disarm() {
    if (idle != null) {
      timer.disarm(idle);
      idle = null;
    }
  }

  private HttpURLConnection connection() {
    return Objects.requireNonNull(connection);
  }

  @Override
  protected @Nullable Object send() throws Throwable {
    if (step == Step.CONNECT) {
      connection().connect();
      return null;
    }
    return step == Step.WRITE ? connection().getOutputStream() : connection().getInputStream();
  }

  /** A status of 400 or more arrives as an exception. */
  @Override
  protected ResponseHead headOf(@Nullable Object returned, @Nullable Throwable thrown) {
    if (thrown instanceof HttpRetryException challenge) {
      return ResponseHead.of(challenge.responseCode());
    }
    if (step == Step.READ) {
      int status = fields.status(connection());
      return thrown == null || status >= 400
          ? fields.head(Math.max(0, status), connection())
          : NO_RESPONSE;
    }
    return thrown == null ? UNANSWERED : NO_RESPONSE;
  }

  @Override
  protected void discard(@Nullable Object returned) throws Throwable {
    fields.reset(connection());
  }

  @Override
  protected @Nullable Object response(InjectedReply reply) throws Throwable {
    substituted = true;
    fields.answer(connection(), reply);
    return switch (step) {
      case CONNECT -> null;
      case WRITE -> nowhere();
      case READ -> connection().getInputStream();
    };
  }

  private static OutputStream nowhere() {
    return OutputStream.nullOutputStream();
  }

  /** Asking for the status or a header swallows a failure, and would send the request again. */
  @Override
  protected void failing(Throwable failure) {
    if (step != Step.CONNECT && failure instanceof Exception exception) {
      fields.remember(connection(), exception);
    }
  }

  /** The connection throws a {@code ProtocolException} when it is used in the wrong order. */
  @Override
  protected boolean isCallersOwn(Throwable thrown) {
    return disconnected || thrown instanceof ProtocolException;
  }

  @Override
  protected boolean canReplay() {
    return !connection().getDoOutput();
  }
}
