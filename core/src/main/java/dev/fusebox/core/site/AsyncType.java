package dev.fusebox.core.site;

import java.util.function.Consumer;

/** A return type that does nothing until somebody subscribes, and then for each subscriber. */
public interface AsyncType {
  /**
   * The value that the guarded method returns.
   *
   * @param launch starts one guarded call, for one subscriber
   */
  Object wrap(Consumer<Caller> launch);
}
