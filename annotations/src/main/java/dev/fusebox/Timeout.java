package dev.fusebox;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Ends a call that takes too long with a {@link TimedOutException}.
 *
 * <p>The body stays on the caller's thread, so transactions and other thread-locals keep working.
 * At the deadline the agent ends the wait that the body is in: it interrupts the thread, cancels
 * its JDBC statement, or closes the socket on which it awaits a reply. Files, channels and sockets
 * that other threads share stay open.
 *
 * <p>Clean-up, such as a rollback or giving a lock back, then has one second. A commit, an insert,
 * a {@code POST}, a message and a repeat of the request that was cut are refused.
 *
 * <p>A body that ignores all this runs on, and counts as timed out when it ends; {@link
 * Bulkhead.Isolation#THREAD_POOL} lets the caller walk away from such a body.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Timeout {
  /** The time that each attempt has, such as {@code 500ms}. */
  String value();
}
