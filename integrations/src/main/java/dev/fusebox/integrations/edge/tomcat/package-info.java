/**
 * Requests in Tomcat. It reaches Tomcat's types by name, so that one copy serves {@code javax} and
 * {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.tomcat;

import org.jspecify.annotations.NullMarked;
