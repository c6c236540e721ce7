/**
 * Reads Resilience4j's guards. Calls are counted in the guards' own methods, which every way of
 * using them goes through. No event consumer is registered, since none can be removed again.
 */
@NullMarked
package dev.fusebox.integrations.foreign.resilience4j;

import org.jspecify.annotations.NullMarked;
