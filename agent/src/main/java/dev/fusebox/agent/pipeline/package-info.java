/**
 * Takes one call through its guards, in their fixed order. {@link dev.fusebox.agent.pipeline.Site}
 * is what woven code calls, and {@code Call} is the one pipeline behind blocking and asynchronous
 * methods. It uses no Byte Buddy, HTTP or JSON.
 */
@NullMarked
package dev.fusebox.agent.pipeline;

import org.jspecify.annotations.NullMarked;
