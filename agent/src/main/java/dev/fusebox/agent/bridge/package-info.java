/** What woven code calls. It may use the JDK's {@code java.base} and nothing else. */
@NullMarked
package dev.fusebox.agent.bridge;

import org.jspecify.annotations.NullMarked;
