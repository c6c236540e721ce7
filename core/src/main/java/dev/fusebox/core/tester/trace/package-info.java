/**
 * Records the dependency calls that are made for a tester's requests, and chooses the ones that the
 * trace's fault hits. Only marked requests come here, so this code may walk stacks and allocate.
 */
@NullMarked
package dev.fusebox.core.tester.trace;

import org.jspecify.annotations.NullMarked;
