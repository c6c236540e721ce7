package dev.fusebox.cli;

import dev.fusebox.control.Status.Problem;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what the agent would find unusable, from class files alone. The agent implements it. */
public interface ClassChecker {
  /**
   * What a check found.
   *
   * @param classes how many classes were read
   * @param methods how many methods are guarded
   * @param unchecked the methods that need a class that was not given
   */
  record Result(int classes, int methods, List<Problem> problems, List<Problem> unchecked) {}

  /**
   * Checks jars and folders, with the settings of a config file if one is given.
   *
   * @param classPath further jars and folders, which are read but not checked
   * @throws IllegalArgumentException if an input cannot be read, or holds no class
   */
  Result check(List<Path> inputs, List<Path> classPath, @Nullable Path config);
}
