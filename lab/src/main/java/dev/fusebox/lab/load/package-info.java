/**
 * Open-loop HTTP load: requests leave on a fixed schedule whatever the server does, and latency
 * runs from the time that each was due. It knows nothing of agents or drills.
 */
@NullMarked
package dev.fusebox.lab.load;

import org.jspecify.annotations.NullMarked;
