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
 * At the deadline the agent interrupts the thread, closes the socket that it is blocked in, cancels
 * its JDBC statement, and keeps it from sending anything new until the method exits. A body that
 * ignores all this runs on, and counts as timed out when it ends; {@link
 * Bulkhead.Isolation#THREAD_POOL} lets the caller walk away from such a body.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface Timeout {
  /** The time that each attempt has, such as {@code 500ms}. */
  String value();
}
