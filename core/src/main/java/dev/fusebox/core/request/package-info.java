/**
 * The inbound request that a piece of work serves, and how it follows that work from thread to
 * thread.
 */
@NullMarked
package dev.fusebox.core.request;

import org.jspecify.annotations.NullMarked;
