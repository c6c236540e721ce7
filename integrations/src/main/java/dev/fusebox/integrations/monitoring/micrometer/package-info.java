/**
 * Puts the agent's meters in the application's Micrometer registries. It is loaded beside the
 * application's own copy of Micrometer.
 */
@NullMarked
package dev.fusebox.integrations.monitoring.micrometer;

import org.jspecify.annotations.NullMarked;
