/**
 * What the ready-made drills share: their options, the guarded target under test, and the outage
 * that they inject. Each drill has a package beneath this one, and works out its load, timing and
 * criteria from the guard's effective settings.
 */
@NullMarked
package dev.fusebox.lab.drill.ready;

import org.jspecify.annotations.NullMarked;
