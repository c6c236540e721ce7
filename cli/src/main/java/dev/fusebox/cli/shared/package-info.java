/**
 * What most commands need: the options that choose agents, the printer of their output, and the
 * exit statuses.
 */
@NullMarked
package dev.fusebox.cli.shared;

import org.jspecify.annotations.NullMarked;
