/**
 * What integration tests share: JVMs forked under the packaged jar, the command line, the sample
 * shop, and real servers. Everything listens on free loopback ports, and ends with the test JVM at
 * the latest.
 */
@NullMarked
package dev.fusebox.harness;

import org.jspecify.annotations.NullMarked;
