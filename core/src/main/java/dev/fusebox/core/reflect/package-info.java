/**
 * Looks at the types and fields of the application's objects without running their code. It uses
 * only the JDK.
 */
@NullMarked
package dev.fusebox.core.reflect;

import org.jspecify.annotations.NullMarked;
