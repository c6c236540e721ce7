/**
 * What a drill found, as data, and its forms: JSON, the report document, JUnit XML, a comparison
 * with an earlier run and a webhook's message. It uses the report renderers and never an agent.
 */
@NullMarked
package dev.fusebox.lab.drill.result;

import org.jspecify.annotations.NullMarked;
