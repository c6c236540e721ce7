package dev.fusebox.control;

import org.jspecify.annotations.Nullable;

/**
 * Whether one member of a fleet took a change.
 *
 * @param instance the member's {@link Status.Member#id}
 * @param error why it did not, or null if it did
 */
public record Delivery(String instance, @Nullable String error) {
  /** Whether the change is in force on this member. */
  public boolean taken() {
    return error == null;
  }
}
