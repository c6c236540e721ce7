/**
 * The breaker drill: it checks that a circuit breaker opens, stays open, probes and closes as its
 * settings say.
 */
@NullMarked
package dev.fusebox.lab.drill.ready.breaker;

import org.jspecify.annotations.NullMarked;
