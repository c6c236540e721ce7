/**
 * Finds the {@link dev.fusebox.bench.run.Comparison}s of a suite, runs each contender in a JVM of
 * its own, and prints the figures against their goals as Markdown.
 */
@NullMarked
package dev.fusebox.bench.run;

import org.jspecify.annotations.NullMarked;
