/**
 * The command line. Each command is a thin picocli class that works on {@link
 * dev.fusebox.control.Instance}, and so serves one agent or many.
 */
@NullMarked
package dev.fusebox.cli;

import org.jspecify.annotations.NullMarked;
