/**
 * Shows other libraries' guards as targets. A folder for each library hooks its guards and reads
 * them; this package counts their calls and holds them weakly. Nothing here changes a guard.
 */
@NullMarked
package dev.fusebox.integrations.foreign;

import org.jspecify.annotations.NullMarked;
