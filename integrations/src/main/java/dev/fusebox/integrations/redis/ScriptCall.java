package dev.fusebox.integrations.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * One run of a script on one key. It is sent again only when Redis says that it did not run it:
 * because it lacks the script, or because another node has the key.
 */
abstract class ScriptCall implements Command {
  private static final int MOST_REDIRECTIONS = 3;

  private final Servers servers;
  private final LuaScript script;
  private final byte[] key;
  private boolean withSource;
  private boolean asking;
  private int redirections;
  private volatile boolean written;

  /** Only a script that nodes load on connecting should be called by its digest. */
  ScriptCall(Servers servers, LuaScript script, boolean byDigest, String key) {
    this.servers = servers;
    this.script = script;
    this.withSource = !byDigest;
    this.key = key.getBytes(UTF_8);
  }

  abstract void addArguments(CommandArguments arguments);

  /** The script's answer. */
  abstract void answered(long[] numbers);

  /** Sends the call; it is lost at once if the key's server is not answering. */
  final void start() {
    sendTo(servers.nodeFor(key));
  }

  /** Whether Redis may have run the script, although no answer has come. */
  final boolean mayHaveRun() {
    return written;
  }

  /** Counts a missed deadline against the server. */
  final void overdue() {
    Node asked = servers.nodeFor(key);
    if (asked != null) {
      asked.missedDeadline();
    }
  }

  private void sendTo(@Nullable Node target) {
    if (target == null || target.trouble() != null) {
      lost();
    } else {
      target.send(this);
    }
  }

  @Override
  public final CommandArguments arguments() {
    written = true;
    CommandArguments arguments =
        withSource
            ? new CommandArguments(Protocol.Command.EVAL).add(script.source())
            : new CommandArguments(Protocol.Command.EVALSHA).add(script.sha());
    addArguments(arguments.add(1).add(key));
    return arguments;
  }

  @Override
  public final boolean asking() {
    return asking;
  }

  @Override
  public final void replied(Node from, @Nullable Object reply) {
    if (reply instanceof List<?> items && !items.isEmpty()) {
      long[] numbers = new long[items.size()];
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = (Long) items.get(i);
      }
      answered(numbers);
      return;
    }
    written = false;
    if (reply instanceof JedisNoScriptException && !withSource) {
      withSource = true;
      sendTo(from);
    } else if (reply instanceof JedisRedirectionException moved
        && redirections++ < MOST_REDIRECTIONS) {
      asking = moved instanceof JedisAskDataException;
      sendTo(servers.redirected(from, moved.getTargetNode()));
    } else {
      servers.refused(
          from, reply instanceof Throwable error ? error : new IllegalStateException("odd reply"));
      lost();
    }
  }
}
