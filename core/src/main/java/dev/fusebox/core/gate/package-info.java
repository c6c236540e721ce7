/**
 * Guards on routes and dependencies. These have no woven method, so the hook of a server or a
 * client asks {@link dev.fusebox.core.gate.Gates} for its target's gate, and drives each call
 * through it. The guards, their order and their code are the same as a method's.
 */
@NullMarked
package dev.fusebox.core.gate;

import org.jspecify.annotations.NullMarked;
