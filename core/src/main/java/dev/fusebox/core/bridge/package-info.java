/** What woven code calls. It may use the JDK's {@code java.base} and nothing else. */
@NullMarked
package dev.fusebox.core.bridge;

import org.jspecify.annotations.NullMarked;
