/**
 * Keeps testers apart. A tester is whoever sends the header that a fault is held to, and has guards
 * and counts that no other request uses. This package knows when a tester begins and ends, but not
 * what a guard is.
 */
@NullMarked
package dev.fusebox.core.tester;

import org.jspecify.annotations.NullMarked;
