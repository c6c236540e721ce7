package dev.fusebox.core.tester.trace;

import static java.util.Objects.requireNonNull;

import dev.fusebox.control.Outcome;
import dev.fusebox.control.TesterHeader;
import dev.fusebox.control.TracedCall;
import dev.fusebox.core.request.InboundRequest;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One call of a {@link Trace}, which a client's hook fills in from any thread. */
public final class CallRecord {
  private final Trace trace;
  private final String target;
  private final Operation operation;
  private final InboundRequest request;
  private final long start;
  private final boolean hit;
  private final long transaction;
  private @Nullable HttpWrite content;

  private CallingCode caller = CallingCode.UNKNOWN;
  private @Nullable Outcome outcome;
  private int status;
  private boolean sent = true;
  private long end;
  private volatile boolean followed;

  CallRecord(
      Trace trace,
      String target,
      Operation operation,
      InboundRequest request,
      long start,
      boolean hit,
      long transaction) {
    this.trace = trace;
    this.target = target;
    this.operation = operation;
    this.request = request;
    this.start = start;
    this.hit = hit;
    this.transaction = transaction;
    this.content =
        operation.effect() == Operation.Effect.HTTP_WRITE ? new HttpWrite(operation.verb()) : null;
  }

  synchronized void calledFrom(CallingCode code) {
    caller = code;
  }

  /** Whether the trace's fault is meant for this call. */
  public boolean isHit() {
    return hit;
  }

  /** Says where an HTTP request goes, as {@code host:port}. */
  public void goesTo(String address) {
    followed = trace.order().follow().contains(address);
  }

  /** Sets the tester's header on the request, if that goes to another member of the fleet. */
  public void passHeaderOn(BiConsumer<String, String> setHeader) {
    if (followed) {
      TesterHeader header = trace.order().header();
      setHeader.accept(header.name(), header.value());
    }
  }

  /** Takes a header of an HTTP request, which may be an idempotency key. */
  public void header(String name, @Nullable String value) {
    if (content != null && value != null) {
      content.header(name, value);
    }
  }

  /** Takes the headers and the body of an HTTP write. Null for any other call. */
  public @Nullable HttpWrite content() {
    return content;
  }

  public synchronized void answered(int status) {
    if (outcome == null) {
      this.status = status;
    }
  }

  public synchronized void ended(Outcome outcome, boolean sent, long when) {
    this.outcome = outcome;
    this.sent = sent;
    this.end = when;
    if (content != null) {
      content.close();
    }
  }

  /** Says that the call's write has been taken back, as an aborted transaction's is. */
  public synchronized void undone() {
    outcome = Outcome.CANCELLED;
    sent = false;
  }

  /** Says that the client itself sends the call again, and that the dependency will act on both. */
  public void repeated() {
    trace.addRepeat(this);
  }

  /** The record of a repeat, which is taken to succeed at once. */
  synchronized CallRecord repeat(long now) {
    CallRecord again = new CallRecord(trace, target, operation, request, now, false, transaction);
    again.content = content;
    again.caller = caller;
    again.ended(Outcome.OK, true, now);
    return again;
  }

  synchronized TracedCall report(long now) {
    long until = outcome == null ? now : end;
    return new TracedCall(
        target,
        operation.signature(target),
        operation.verb(),
        operation.statement(),
        caller.client(),
        caller.lines(),
        trace.epochMillis(start),
        Math.max(0, until - start) / 1e6,
        outcome,
        status,
        hit,
        sent,
        request.hasEnded() ? Math.max(0, until - request.endedAt()) / 1e6 : 0,
        write(),
        transaction);
  }

  private TracedCall.@Nullable Write write() {
    return switch (operation.effect()) {
      case NONE -> null;
      case WRITE -> new TracedCall.Write(null, "");
      case UPSERT -> new TracedCall.Write("upsert", "");
      case HTTP_WRITE -> requireNonNull(content).summary(trace::digest);
    };
  }
}
