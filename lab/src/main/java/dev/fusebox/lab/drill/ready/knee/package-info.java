/**
 * The knee drill: it raises the load to find the highest rate at which the service stays healthy.
 */
@NullMarked
package dev.fusebox.lab.drill.ready.knee;

import org.jspecify.annotations.NullMarked;
