/**
 * Tells a trace where the application built a request of Spring's WebClient. The request itself is
 * recorded by the client beneath, when none of the application's code is on the stack any more.
 */
@NullMarked
package dev.fusebox.integrations.client.webclient;

import org.jspecify.annotations.NullMarked;
