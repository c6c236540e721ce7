/**
 * Reads annotations from class files as text, and follows those that are composed of others. It
 * loads no class.
 */
@NullMarked
package dev.fusebox.agent.weave.annotation;

import org.jspecify.annotations.NullMarked;
