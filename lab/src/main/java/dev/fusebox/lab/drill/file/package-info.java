/**
 * Drill files: reading the YAML, with every mistake named by its line, and playing its phases and
 * expectations on the engine's stage. {@code schemas/drill.schema.json} describes the same format.
 */
@NullMarked
package dev.fusebox.lab.drill.file;

import org.jspecify.annotations.NullMarked;
