/**
 * The document model that drills and capacity plans share, and its three renderings: terminal,
 * Markdown and one self-contained HTML file. Every string in a report is plain text, and each
 * renderer keeps it so. It knows nothing of drills or plans.
 */
@NullMarked
package dev.fusebox.lab.report;

import org.jspecify.annotations.NullMarked;
