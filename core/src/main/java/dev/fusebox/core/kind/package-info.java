/**
 * What a kind of guard declares, and what it is given to build itself from. A guard extends {@link
 * dev.fusebox.core.kind.GuardKind}; docs/architecture.md walks through adding one.
 */
@NullMarked
package dev.fusebox.core.kind;

import org.jspecify.annotations.NullMarked;
