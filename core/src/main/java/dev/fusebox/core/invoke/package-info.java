/**
 * The application's side of a guarded call: its arguments, its exceptions, and the method handles
 * by which guards reach its fallbacks, predicates and keys. Nothing here keeps a class loader
 * alive.
 */
@NullMarked
package dev.fusebox.core.invoke;

import org.jspecify.annotations.NullMarked;
