package dev.fusebox.integrations.client;

import dev.fusebox.core.time.Clock;
import dev.fusebox.integrations.hook.Attachments;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The service for which a load balancer chose each address. A client sees only the address, and may
 * send the request from another thread, so the address is what ties the two together.
 *
 * <p>One address can serve several services, as a sidecar does. Then each thread's own choice names
 * its next request. An address that has not been chosen for a minute may belong to anyone again.
 */
public final class ServiceNames {
  private static final int MAX_ADDRESSES = 10_000;
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final class Choice {
    final Attachments<Thread, String> byThread = new Attachments<>();
    volatile String service;
    volatile long at;

    Choice(String service, long at) {
      this.service = service;
      this.at = at;
    }
  }

  private final Map<String, Choice> byAddress = new ConcurrentHashMap<>();
  private final Clock clock;
  private volatile long swept;

  ServiceNames(Clock clock) {
    this.clock = clock;
    this.swept = clock.nanoTime();
  }

  /** Notes that this thread's next request to an address is for a service. */
  public void chosen(String service, String host, int port) {
    String name = service.toLowerCase(Locale.ROOT);
    if (!isPlain(name)) {
      return;
    }
    long now = clock.nanoTime();
    String address = ClientCalls.address(host, port);
    Choice choice = byAddress.get(address);
    if (choice == null) {
      if (now - swept > LIFE_NANOS) {
        swept = now;
        byAddress.values().removeIf(old -> now - old.at > LIFE_NANOS);
      }
      if (byAddress.size() >= MAX_ADDRESSES) {
        return;
      }
      choice = byAddress.computeIfAbsent(address, unused -> new Choice(name, now));
    }
    choice.byThread.put(Thread.currentThread(), name);
    choice.service = name;
    choice.at = now;
  }

  /** A registry may hold any text, and a target's name must stay one that a pattern can give. */
  private static boolean isPlain(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!Character.isLetterOrDigit(c) && "-_.".indexOf(c) < 0) {
        return false;
      }
    }
    return !name.isEmpty() && name.length() <= 253;
  }

  /** Whether any load balancer has chosen an address. */
  boolean isUsed() {
    return !byAddress.isEmpty();
  }

  /** The service that this thread's request to an address is for. Ask once for each request. */
  @Nullable String take(String address) {
    return find(address, true);
  }

  /** What {@link #take} will say. */
  @Nullable String peek(String address) {
    return find(address, false);
  }

  private @Nullable String find(String address, boolean take) {
    Choice choice = byAddress.get(address);
    if (choice == null || clock.nanoTime() - choice.at > LIFE_NANOS) {
      return null;
    }
    Thread thread = Thread.currentThread();
    String own = take ? choice.byThread.remove(thread) : choice.byThread.get(thread);
    return own != null ? own : choice.service;
  }
}
