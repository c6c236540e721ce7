/** Reads the agent's metrics for the application's own monitoring libraries. */
@NullMarked
package dev.fusebox.integrations.monitoring;

import org.jspecify.annotations.NullMarked;
