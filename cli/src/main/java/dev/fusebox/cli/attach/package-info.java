/** Finds the JVMs of this machine, and loads the agent into one that is already running. */
@NullMarked
package dev.fusebox.cli.attach;

import org.jspecify.annotations.NullMarked;
