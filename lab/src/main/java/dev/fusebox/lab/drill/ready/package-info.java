/**
 * The ready-made drills: breaker, limiter, fallback and knee. Each works out its load, timing and
 * criteria from a guard's effective settings, and plays them on the engine's stage.
 */
@NullMarked
package dev.fusebox.lab.drill.ready;

import org.jspecify.annotations.NullMarked;
