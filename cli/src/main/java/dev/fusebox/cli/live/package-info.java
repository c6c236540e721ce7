/**
 * The commands that read or change running agents. Each works on an {@link
 * dev.fusebox.control.Instance}, and so serves one agent or many.
 */
@NullMarked
package dev.fusebox.cli.live;

import org.jspecify.annotations.NullMarked;
