/**
 * Requests in Jetty's servlet environments. It reaches Jetty's types by name, so that one copy
 * serves every layout of its packages.
 */
@NullMarked
package dev.fusebox.integrations.edge.jetty;

import org.jspecify.annotations.NullMarked;
