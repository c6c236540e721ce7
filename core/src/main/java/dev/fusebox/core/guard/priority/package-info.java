/**
 * {@code @Priority}: sheds less important calls when an operator says so, and makes them leave room
 * in limiters and bulkheads.
 */
@NullMarked
package dev.fusebox.core.guard.priority;

import org.jspecify.annotations.NullMarked;
