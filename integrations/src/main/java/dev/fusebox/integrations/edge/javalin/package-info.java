/**
 * The edge in Javalin, whose requests get their scope from Jetty. It is loaded beside the
 * application's Javalin.
 */
@NullMarked
package dev.fusebox.integrations.edge.javalin;

import org.jspecify.annotations.NullMarked;
