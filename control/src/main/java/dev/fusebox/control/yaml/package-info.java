/**
 * Reads config, drill and plan files into a bounded tree whose errors name the file, line and key,
 * and writes YAML. It uses SnakeYAML Engine and {@code control.text}, and never builds objects that
 * a file names.
 */
@NullMarked
package dev.fusebox.control.yaml;

import org.jspecify.annotations.NullMarked;
