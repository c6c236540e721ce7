/**
 * Faults: their leases, which calls they match, and what each hit must do. Guards and client hooks
 * carry a hit out. It may use the metrics, scopes, time and {@code dev.fusebox.control}.
 */
@NullMarked
package dev.fusebox.core.fault;

import org.jspecify.annotations.NullMarked;
