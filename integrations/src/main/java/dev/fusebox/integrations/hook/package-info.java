/**
 * Hooks into the methods of libraries and of the JDK. A {@link
 * dev.fusebox.integrations.hook.HookSet} names the methods, and its {@link
 * dev.fusebox.integrations.hook.Handlers} are plain Java, written against the library's own types.
 * It may use the weaving and the bridge, and knows no library.
 */
@NullMarked
package dev.fusebox.integrations.hook;

import org.jspecify.annotations.NullMarked;
