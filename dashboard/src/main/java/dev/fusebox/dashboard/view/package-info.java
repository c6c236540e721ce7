/**
 * What the page is sent, ready to draw: the frames of the live stream and one target's detail. It
 * uses the model and the "why?" rules, and nothing of HTTP.
 */
@NullMarked
package dev.fusebox.dashboard.view;

import org.jspecify.annotations.NullMarked;
