/**
 * Adaptive limits under an open-loop overload, on real threads: Fusebox's bulkhead beside Netflix's
 * concurrency-limits. {@code scripts/bench overload} runs it.
 */
package dev.fusebox.bench.overload;
