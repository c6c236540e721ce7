/**
 * An instance's figures in Prometheus's text format. It builds the Prometheus client's snapshots
 * from the model at each scrape, so a guarded call pays nothing for it.
 */
@NullMarked
package dev.fusebox.dashboard.prometheus;

import org.jspecify.annotations.NullMarked;
