package dev.fusebox.integrations.client.body;

import dev.fusebox.integrations.client.DelayedEvents;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Acts a {@link BodyFault} out for an asynchronous client. It takes the body as the connection
 * delivers it, and hands it on when the fault allows. Any thread may call it, and none waits. The
 * receiver is called by one thread at a time.
 */
public final class FaultyRelay {
  /** Where the body goes. It hears of exactly one end, unless the relay is cancelled. */
  public interface Receiver {
    /** Takes as much of a piece as it has room for. The rest is offered again later. */
    void take(ByteBuffer piece) throws Exception;

    void ended() throws Exception;

    /** The fault has cut the body off after so many bytes. */
    void brokenOff(long given) throws Exception;

    /** The real body has failed, or the receiver itself has thrown. */
    void bodyFailed(Throwable failure);
  }

  private static final int LARGEST_PIECE = 16 * 1024;

  private final BodyFault fault;
  private final Receiver receiver;
  private final Executor executor;

  /** Runs every step, and so guards the fields below. */
  private final DelayedEvents steps = new DelayedEvents(this::failNow);

  private final Deque<ByteBuffer> kept = new ArrayDeque<>();
  private long arrived;
  private long given;
  private boolean sourceEnded;
  private @Nullable Runnable awaitsRoom;
  private volatile @Nullable CompletableFuture<Void> pause;
  private volatile boolean over;

  /**
   * The executor runs the step that follows a pause. Nothing is handed on before {@link #start}.
   */
  public FaultyRelay(BodyFault fault, Receiver receiver, Executor executor) {
    this.fault = fault;
    this.receiver = receiver;
    this.executor = executor;
  }

  public void start() {
    steps.open(fault::start);
    wake();
  }

  /** Takes a copy of the next piece of the real body. */
  public void offer(ByteBuffer piece) {
    ByteBuffer copy = ByteBuffer.allocate(piece.remaining()).put(piece).flip();
    if (copy.hasRemaining()) {
      step(
          () -> {
            arrived += copy.remaining();
            kept.add(copy);
          });
    }
  }

  /** Runs an action that reads more of the real body, once there is room to keep it. */
  public void whenRoom(Runnable read) {
    step(() -> awaitsRoom = read);
  }

  /** Says that the real body has ended. */
  public void end() {
    step(() -> sourceEnded = true);
  }

  /** Fails the body. What has not been handed on is lost. */
  public void fail(Throwable failure) {
    steps.open(() -> failNow(failure));
  }

  /** Says that the receiver may have room again. */
  public void wake() {
    step(() -> {});
  }

  /** Stops, and tells the receiver nothing. Returns false if the body was over already. */
  public boolean cancel() {
    over = true;
    CompletableFuture<Void> waiting = pause;
    if (waiting != null) {
      waiting.cancel(false);
    }
    return steps.shut();
  }

  public boolean isOver() {
    return over;
  }

  private void failNow(Throwable failure) {
    if (cancel()) {
      receiver.bodyFailed(failure);
    }
  }

  private void step(Runnable change) {
    steps.pass(
        () -> {
          change.run();
          advance();
        });
  }

  private void advance() throws Exception {
    if (!fault.measure(arrived, sourceEnded)) {
      pauseFor(this::shortPause);
    } else {
      long allowed = fault.allowed();
      handOn(allowed);
      if (given >= allowed && fault.truncates()) {
        finish(() -> receiver.brokenOff(given));
      } else if (given >= allowed) {
        pauseFor(() -> fault.pause(given).hold(fault.timer));
      } else if (!kept.isEmpty()) {
        // Not every receiver says when it has room again.
        pauseFor(this::shortPause);
      } else if (sourceEnded) {
        finish(receiver::ended);
      }
    }
    Runnable read = awaitsRoom;
    if (read != null && !over && !sourceEnded && arrived - given < BodyFault.READ_AHEAD) {
      awaitsRoom = null;
      read.run();
    }
  }

  private void handOn(long allowed) throws Exception {
    for (ByteBuffer next = kept.peek(); next != null && given < allowed; next = kept.peek()) {
      int length = (int) Math.min(Math.min(next.remaining(), LARGEST_PIECE), allowed - given);
      ByteBuffer piece = next.slice().limit(length);
      if (!over) {
        receiver.take(piece);
      }
      if (piece.position() == 0) {
        return;
      }
      given += piece.position();
      if (!next.position(next.position() + piece.position()).hasRemaining()) {
        kept.remove();
      }
    }
  }

  private void finish(DelayedEvents.Event end) {
    if (cancel()) {
      try {
        end.run();
      } catch (Exception | Error e) {
        receiver.bodyFailed(e);
      }
    }
  }

  /** Unlike a pause of the drip, it lasts its time even if the fault has ended. */
  private CompletableFuture<Void> shortPause() {
    CompletableFuture<Void> passed = new CompletableFuture<>();
    var unused = fault.timer.after(BodyFault.STEP_NANOS, () -> passed.complete(null));
    return passed;
  }

  private void pauseFor(Supplier<CompletableFuture<Void>> wait) {
    CompletableFuture<Void> earlier = pause;
    if (!over && (earlier == null || earlier.isDone())) {
      CompletableFuture<Void> next = wait.get();
      pause = next;
      var unused = next.thenRunAsync(this::wake, executor);
    }
  }
}
