package dev.fusebox.lab.drill.engine;

import dev.fusebox.lab.drill.result.DrillResult;

/** A drill: which phases to run, and how to judge them. One object is played once. */
public interface Script {
  /** The {@link DrillResult#kind} of its result. */
  String kind();

  /** The title of its report. */
  String name();

  /**
   * Runs the phases and reports to {@link PhaseRunner#findings}.
   *
   * @throws CouldNotRun if there can be no verdict
   */
  void play(PhaseRunner stage);
}
