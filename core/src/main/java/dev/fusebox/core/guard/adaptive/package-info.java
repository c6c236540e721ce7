/**
 * Finds a bulkhead's limit from the latency of its calls. It is arithmetic on the times that it is
 * given: it holds no slot, reads no clock and knows no guard.
 */
@NullMarked
package dev.fusebox.core.guard.adaptive;

import org.jspecify.annotations.NullMarked;
