/**
 * What a body opens or borrows under a deadline: connections, responses and streams. It uses no
 * library's types, so one class serves them all.
 */
@NullMarked
package dev.fusebox.integrations.client.resource;

import org.jspecify.annotations.NullMarked;
