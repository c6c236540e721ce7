package dev.fusebox.core.request;

import dev.fusebox.control.FailureCause;

/**
 * A dependency call that failed while it served a request.
 *
 * @param at when it ended, on the agent's clock
 */
public record DependencyFailure(CallGraphNode dependency, FailureCause cause, long at) {}
