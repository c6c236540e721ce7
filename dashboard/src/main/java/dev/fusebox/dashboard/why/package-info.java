/**
 * Answers "why?" in a sentence. Each rule is a function of the model's records, so it serves one
 * agent and a fleet alike. It uses nothing of HTTP.
 */
@NullMarked
package dev.fusebox.dashboard.why;

import org.jspecify.annotations.NullMarked;
