/**
 * Tells the functions of a Kotlin source file from the methods that its compiler generates, and
 * recovers their names. It reads class files, and needs no Kotlin library.
 */
@NullMarked
package dev.fusebox.agent.weave.kotlin;

import org.jspecify.annotations.NullMarked;
