package dev.fusebox.core.request;

import dev.fusebox.control.FailureCause;

/**
 * A call that failed by itself while it served a request: to a dependency, or to a method.
 *
 * @param at when it ended, on the agent's clock
 */
public record DependencyFailure(CallGraphNode dependency, FailureCause cause, long at) {}
