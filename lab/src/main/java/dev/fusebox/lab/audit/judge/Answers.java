package dev.fusebox.lab.audit.judge;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Compares an answer with those of clean runs, which may differ from each other in ids and times.
 */
final class Answers {
  /** A time, a word or number with its inner dashes and dots, or any other single character. */
  private static final Pattern TOKEN =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]+|[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*|\\S");

  private static final Set<String> NOTHING = Set.of("0", "null", "false");

  private Answers() {}

  /**
   * Whether an answer is like the clean ones: it has their status, and their text wherever they
   * agree. Where they differ it may hold any value but one that stands for none.
   */
  static boolean alike(Run run, List<Run> clean) {
    List<String> tokens = tokens(run);
    List<List<String>> models =
        clean.stream()
            .filter(model -> model.status() == run.status())
            .map(Answers::tokens)
            .filter(model -> model.size() == tokens.size())
            .toList();
    for (int i = 0; i < tokens.size() && !models.isEmpty(); i++) {
      Set<String> usual = new HashSet<>();
      for (List<String> model : models) {
        usual.add(model.get(i));
      }
      if (!usual.contains(tokens.get(i))
          && (usual.size() == 1 || NOTHING.contains(tokens.get(i)))) {
        return false;
      }
    }
    return !models.isEmpty();
  }

  private static List<String> tokens(Run run) {
    return TOKEN.matcher(run.body()).results().map(MatchResult::group).toList();
  }
}
