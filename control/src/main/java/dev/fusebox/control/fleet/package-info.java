/**
 * Many agents as one {@link dev.fusebox.control.Instance}. Reads are merged from the members that
 * answer; changes go to each member and are reported for each. It uses the model and {@code
 * control.remote}.
 */
@NullMarked
package dev.fusebox.control.fleet;

import org.jspecify.annotations.NullMarked;
