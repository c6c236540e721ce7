/**
 * Lists the application's classes: those that are loaded, those on the class path, and those around
 * the main class.
 */
@NullMarked
package dev.fusebox.agent.engine.classes;

import org.jspecify.annotations.NullMarked;
