/** The list of all kinds of guard. Each has a package of its own beneath this one. */
@NullMarked
package dev.fusebox.core.guard;

import org.jspecify.annotations.NullMarked;
