/**
 * Durations, rates, names and target patterns as people write them. These parsers run while a JVM
 * starts, so their normal path uses the JDK alone, without regular expressions or streams. Bad text
 * is an {@link IllegalArgumentException} whose message is fit for users.
 */
@NullMarked
package dev.fusebox.control.text;

import org.jspecify.annotations.NullMarked;
