/** What the command line and a starting agent both read: its options, and the file of an attach. */
@NullMarked
package dev.fusebox.cli.options;

import org.jspecify.annotations.NullMarked;
