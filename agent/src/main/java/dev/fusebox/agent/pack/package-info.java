/**
 * The build step that packs the agent and its libraries into {@code fusebox.jar}. It runs during
 * {@code mvn package}, and is left out of the jar.
 */
@NullMarked
package dev.fusebox.agent.pack;

import org.jspecify.annotations.NullMarked;
