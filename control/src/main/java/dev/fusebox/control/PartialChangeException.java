package dev.fusebox.control;

import java.util.List;

/** Some members of a fleet took a change and some did not. It stays in force on those that did. */
public final class PartialChangeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Delivery> deliveries;

  public PartialChangeException(String message, List<Delivery> deliveries) {
    super(message);
    this.deliveries = List.copyOf(deliveries);
  }

  /** A report on each member. */
  public List<Delivery> deliveries() {
    return deliveries;
  }
}
