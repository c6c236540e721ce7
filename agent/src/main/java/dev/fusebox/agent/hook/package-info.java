/**
 * Weaves the hooks that the integrations declare into libraries and the JDK, as their classes load.
 */
@NullMarked
package dev.fusebox.agent.hook;

import org.jspecify.annotations.NullMarked;
