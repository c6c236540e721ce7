/**
 * Requests to servlets in Undertow. It is loaded beside the application's Undertow, and names no
 * type of the Servlet API, so that it serves {@code javax} and {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.undertow;

import org.jspecify.annotations.NullMarked;
