package dev.fusebox.integrations.redis;

import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * A Redis command for a {@link Node} to send. It is told exactly once of its reply or of its
 * failure.
 */
interface Command {
  CommandArguments arguments();

  /** Whether nobody needs the reply any more, so that it is better not sent. */
  default boolean abandoned() {
    return false;
  }

  /** Whether it follows a cluster's ASK redirection, and so must be announced. */
  default boolean asking() {
    return false;
  }

  /** The reply, or the exception that stands for an error reply. Runs on the node's thread. */
  void replied(Node node, @Nullable Object reply);

  /** No reply will come. Redis may or may not have run the command. */
  void lost();
}
