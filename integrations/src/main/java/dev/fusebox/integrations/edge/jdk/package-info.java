/** The edge in the JDK's {@code HttpServer}. It is loaded only where that module is in use. */
@NullMarked
package dev.fusebox.integrations.edge.jdk;

import org.jspecify.annotations.NullMarked;
