/** The audit's rules. They only compare what was observed, and send nothing. */
@NullMarked
package dev.fusebox.lab.audit.judge;

import org.jspecify.annotations.NullMarked;
