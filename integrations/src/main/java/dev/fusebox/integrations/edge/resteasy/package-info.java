/**
 * Routes and refusals in RESTEasy. It reaches RESTEasy's types by name, so that one copy serves
 * {@code javax} and {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.resteasy;

import org.jspecify.annotations.NullMarked;
