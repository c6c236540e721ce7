/**
 * Counts and latencies of calls, their history, and the log of events. Recording uses the JDK
 * alone; reading gives HdrHistograms and the records of {@code dev.fusebox.control}.
 */
@NullMarked
package dev.fusebox.core.metrics;

import org.jspecify.annotations.NullMarked;
