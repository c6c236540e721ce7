/**
 * The document model that drills and capacity plans share: sections, tables and charts. Every
 * string in a report is plain text. It knows nothing of drills or plans.
 */
@NullMarked
package dev.fusebox.lab.report;

import org.jspecify.annotations.NullMarked;
