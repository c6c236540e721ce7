/** Reads what an audit is given: its requests, and the findings that are known already. */
@NullMarked
package dev.fusebox.lab.audit.input;

import org.jspecify.annotations.NullMarked;
