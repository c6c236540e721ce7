/**
 * What the Servlet containers and the frameworks on them share. It reaches the Servlet API by name,
 * so that one copy serves {@code javax} and {@code jakarta}, and it must hold no {@code Handlers},
 * whose package is loaded once for each library.
 */
@NullMarked
package dev.fusebox.integrations.edge.servlet;

import org.jspecify.annotations.NullMarked;
