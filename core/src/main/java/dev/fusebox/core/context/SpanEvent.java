package dev.fusebox.core.context;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the agent tells the application's current span. Each is an event, and an attribute of the
 * same name with a second one that names the target. A call in which none of them happens never
 * comes here.
 */
public enum SpanEvent {
  /** The value is the fault's id. */
  FAULT("fusebox.fault"),
  /** The value is the outcome, such as {@code limited}. */
  REFUSAL("fusebox.refusal"),
  /** The value is 1 for a call's first retry. */
  RETRY("fusebox.retry"),
  /** The value is {@code fallback}, or {@code stale} for a last good result. */
  FALLBACK("fusebox.fallback");

  /**
   * OpenTelemetry keeps 128 events of a span, and the application's own must still fit. Brave keeps
   * them all, so a loop of refusals would fill the heap.
   */
  private static final int MAX_EVENTS = 32;

  /**
   * How many events the recent spans have had. It is not synchronised: a race or a collision only
   * lets a span have a few more.
   */
  private static final @Nullable Tally[] TALLIES = new Tally[1024];

  private static final VisibleLibraries<TracingLibrary> LIBRARIES =
      new VisibleLibraries<>(List.of(TracingLibrary.values()), TracingLibrary::linked);

  private static volatile boolean enabled = true;

  private record Tally(String spanId, int events) {}

  private final String key;
  private final String targetKey;

  SpanEvent(String key) {
    this.key = key;
    this.targetKey = key.concat(".target");
  }

  /** Turns all events on or off. */
  public static void enable(boolean on) {
    enabled = on;
  }

  /**
   * Adds this event to the current span, if there is one. It never throws.
   *
   * @param owner the guarded class, which may see libraries that this thread's loader does not
   */
  public void add(@Nullable Class<?> owner, String target, String value) {
    if (!enabled) {
      return;
    }
    ClassLoader guarded = owner == null ? null : owner.getClassLoader();
    for (var copy : LIBRARIES.of(guarded, Thread.currentThread().getContextClassLoader())) {
      MethodHandle[] handles = copy.handles();
      TracingLibrary library = copy.library();
      try {
        Object span = handles == null ? null : library.recordingSpan(handles);
        if (handles != null && span != null) {
          library.setAttribute(handles, span, key, value);
          library.setAttribute(handles, span, targetKey, target);
          if (hasRoom(library.id(handles, span))) {
            library.addEvent(handles, span, key, Map.of(key, value, targetKey, target));
          }
          return;
        }
      } catch (Throwable e) {
        copy.linked().failed(e);
      }
    }
  }

  private static boolean hasRoom(String spanId) {
    int slot = Math.floorMod(spanId.hashCode(), TALLIES.length);
    Tally tally = TALLIES[slot];
    int events = tally != null && tally.spanId.equals(spanId) ? tally.events : 0;
    if (events >= MAX_EVENTS) {
      return false;
    }
    TALLIES[slot] = new Tally(spanId, events + 1);
    return true;
  }
}
