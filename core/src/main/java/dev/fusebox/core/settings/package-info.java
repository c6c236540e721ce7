/**
 * Lays the config file and live changes over annotations, giving one effective value for each
 * attribute. Values are text here; the guards' own records say which combinations can work.
 */
@NullMarked
package dev.fusebox.core.settings;

import org.jspecify.annotations.NullMarked;
