/**
 * The overload drill: it gives a target a small capacity, exceeds it, and then takes most of it
 * away.
 */
@NullMarked
package dev.fusebox.lab.drill.ready.overload;

import org.jspecify.annotations.NullMarked;
