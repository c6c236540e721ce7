/**
 * The fallback drill: it fails a target's dependency, and checks the answers that callers get
 * meanwhile.
 */
@NullMarked
package dev.fusebox.lab.drill.ready.fallback;

import org.jspecify.annotations.NullMarked;
