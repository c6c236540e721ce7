/** An audit's result, which is also its JSON, and the reports and files that are made from it. */
@NullMarked
package dev.fusebox.lab.audit.result;

import org.jspecify.annotations.NullMarked;
