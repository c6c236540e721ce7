/**
 * Commands sent through Lettuce, in all three of its styles. It is loaded beside the application's
 * Lettuce, and never blocks.
 */
@NullMarked
package dev.fusebox.integrations.client.lettuce;

import org.jspecify.annotations.NullMarked;
