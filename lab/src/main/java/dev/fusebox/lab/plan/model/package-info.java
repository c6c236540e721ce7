/**
 * The arithmetic of a capacity plan, which judges each layer against failures that come together.
 * It works on exact fractions, and every figure records how it was calculated.
 */
@NullMarked
package dev.fusebox.lab.plan.model;

import org.jspecify.annotations.NullMarked;
