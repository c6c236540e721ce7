/** The metrics that an agent reports, defined once for every monitoring system. */
@NullMarked
package dev.fusebox.control.metrics;

import org.jspecify.annotations.NullMarked;
