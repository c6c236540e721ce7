/**
 * What happens to an HTTP response's body, whichever client reads it: the faults that cut it off or
 * make it drip, and the rest of a dependency's timeout. A call that has neither never comes here.
 */
@NullMarked
package dev.fusebox.integrations.client.body;

import org.jspecify.annotations.NullMarked;
