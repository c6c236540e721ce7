package dev.fusebox.core.site;

import java.util.function.Consumer;

/**
 * Adapts a lazy return type, such as Reactor's {@code Mono}. Its work starts on subscription, so
 * each subscription is guarded as a call of its own.
 */
public interface AsyncType {
  /**
   * The value that the guarded method returns.
   *
   * @param launch starts one guarded call, for one subscriber
   */
  Object wrap(Consumer<Caller> launch);
}
