/**
 * Reactor's {@code Mono} and {@code Flux} as return types, and the request's way through their
 * pipelines. It is loaded beside the application's own copy of Reactor, so it may use only the
 * public types of the rest of the agent.
 */
@NullMarked
package dev.fusebox.integrations.reactor;

import org.jspecify.annotations.NullMarked;
