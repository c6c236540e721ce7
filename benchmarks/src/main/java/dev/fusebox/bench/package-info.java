/**
 * The comparisons with other libraries. Every contender guards the same trivial body, with limits
 * that never refuse, and records each call's latency in an HdrHistogram; Fusebox does so as the
 * packaged agent.
 */
@NullMarked
package dev.fusebox.bench;

import org.jspecify.annotations.NullMarked;
