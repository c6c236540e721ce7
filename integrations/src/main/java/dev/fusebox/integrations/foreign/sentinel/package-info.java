/**
 * Reads Sentinel's flow and degrade rules, and counts the calls of the resources that have any.
 * Nothing is registered with Sentinel, and no slot is added to its chains.
 */
@NullMarked
package dev.fusebox.integrations.foreign.sentinel;

import org.jspecify.annotations.NullMarked;
