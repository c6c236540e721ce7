package dev.fusebox.agent.pipeline;

import dev.fusebox.agent.guard.breaker.Permit;
import dev.fusebox.agent.guard.bulkhead.Slot;
import org.jspecify.annotations.Nullable;

/**
 * The ticket of a call that was admitted at once: all that it holds. A closed breaker's permit and
 * an unkeyed bulkhead's slot are the same objects for every call, so calls share one pass.
 */
record Pass(Chain chain, @Nullable Permit permit, @Nullable Slot slot) {}
