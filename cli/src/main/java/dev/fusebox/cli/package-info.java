/**
 * The command line: {@link dev.fusebox.cli.Main} finds a command and runs it. Each command is a
 * thin picocli class. Those that read or change running agents are in {@code live}.
 */
@NullMarked
package dev.fusebox.cli;

import org.jspecify.annotations.NullMarked;
