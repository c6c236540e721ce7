package dev.fusebox.lab.drill.file;

/** What a check found. */
record Reading(boolean holds, String measured) {
  /** There was nothing to measure, which never holds. */
  static final Reading NONE = new Reading(false, "nothing to measure");
}
