/**
 * Has a call guarded once, though it passes through several woven methods by {@code super} or a
 * proxy, and not at all if a test double answers it.
 */
@NullMarked
package dev.fusebox.agent.engine.family;

import org.jspecify.annotations.NullMarked;
