/**
 * Finds the methods to guard in class files, checks that their annotations can work, and inlines
 * advice. It reads bytes only, and never loads an application's class.
 */
@NullMarked
package dev.fusebox.agent.weave;

import org.jspecify.annotations.NullMarked;
