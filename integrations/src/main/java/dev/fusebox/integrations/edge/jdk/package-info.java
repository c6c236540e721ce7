/**
 * Requests in the JDK's {@code HttpServer}. Its handlers are loaded only where that module is in
 * use.
 */
@NullMarked
package dev.fusebox.integrations.edge.jdk;

import org.jspecify.annotations.NullMarked;
