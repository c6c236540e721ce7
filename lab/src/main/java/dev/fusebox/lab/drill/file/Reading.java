package dev.fusebox.lab.drill.file;

/**
 * What a check found.
 *
 * @param inDoubt whether it would hold only with calls that may be other traffic
 */
record Reading(boolean holds, String measured, boolean inDoubt) {
  /** There was nothing to measure, which never holds. */
  static final Reading NONE = new Reading(false, "nothing to measure");

  Reading(boolean holds, String measured) {
    this(holds, measured, false);
  }
}
