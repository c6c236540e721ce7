/**
 * Kotlin's suspend functions and {@code Flow}, and the request's way through coroutines. It is
 * loaded beside the application's own copy of kotlinx.coroutines, so it may use only the public
 * types of the rest of the agent.
 */
@NullMarked
package dev.fusebox.integrations.kotlin;

import org.jspecify.annotations.NullMarked;
