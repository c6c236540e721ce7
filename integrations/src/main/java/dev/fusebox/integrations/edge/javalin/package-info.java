/**
 * Routes and refusals in Javalin, whose requests begin and end in Jetty. It is loaded beside the
 * application's Javalin.
 */
@NullMarked
package dev.fusebox.integrations.edge.javalin;

import org.jspecify.annotations.NullMarked;
