/**
 * Routes and refusals in Spring MVC. It reaches Spring's types by name, so that one copy serves
 * {@code javax} and {@code jakarta}.
 */
@NullMarked
package dev.fusebox.integrations.edge.springmvc;

import org.jspecify.annotations.NullMarked;
