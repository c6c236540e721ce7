/**
 * Renders a report for a terminal, as Markdown, or as one self-contained HTML file. Each renderer
 * escapes the report's strings, so that they stay plain text.
 */
@NullMarked
package dev.fusebox.lab.report.render;

import org.jspecify.annotations.NullMarked;
