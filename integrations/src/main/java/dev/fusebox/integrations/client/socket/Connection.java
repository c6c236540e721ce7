package dev.fusebox.integrations.client.socket;

import dev.fusebox.core.target.Target;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.integrations.client.Hold;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one socket or channel. It does not refer to the socket, which it is attached to.
 */
final class Connection {
  final boolean agents;

  /** Its calls, while it is a {@code tcp:} target. */
  volatile @Nullable Exchanges exchanges;

  final SocketUsers usage = new SocketUsers();

  /** The dependency that takes this socket with it when a fault takes it down. */
  volatile @Nullable Target dependency;

  /** The fault that waits for the next reply. */
  volatile @Nullable HeldReply reply;

  /** The same fault, or an error to come, as a channel that does not block must meet it. */
  volatile @Nullable NonBlockingFault unblocked;

  /** The traced write that is being sent. A client may write the body outside its call. */
  @Nullable HttpWrite tracedWrite;

  Connection(boolean agents, @Nullable Exchanges exchanges) {
    this.agents = agents;
    this.exchanges = exchanges;
    usage.multiplexed = agents;
  }

  /** Has a fault wait for the next reply. */
  void expect(@Nullable Hold hold) {
    if (hold != null) {
      HeldReply earlier = reply;
      // Bytes that an earlier fault still keeps come first, and delay this reply too.
      if (earlier == null || !earlier.hasArrived()) {
        reply = new HeldReply(hold);
      }
    }
  }

  void replyDelivered() {
    reply = null;
    unblocked = null;
  }
}
