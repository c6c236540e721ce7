/**
 * Reads supertypes, methods and annotations from the bytes of class files. It never loads an
 * application's class.
 */
@NullMarked
package dev.fusebox.agent.weave.classfile;

import org.jspecify.annotations.NullMarked;
