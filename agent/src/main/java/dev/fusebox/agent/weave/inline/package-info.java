/**
 * Inlines an advice into a method with ASM. It adds no member to a class, so it also works on one
 * that is loaded already.
 */
@NullMarked
package dev.fusebox.agent.weave.inline;

import org.jspecify.annotations.NullMarked;
