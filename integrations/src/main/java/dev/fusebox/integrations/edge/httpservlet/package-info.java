/** Names the routes of the application's own servlets, in whichever container they run. */
@NullMarked
package dev.fusebox.integrations.edge.httpservlet;

import org.jspecify.annotations.NullMarked;
