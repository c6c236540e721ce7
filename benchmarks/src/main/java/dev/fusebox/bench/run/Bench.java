package dev.fusebox.bench.run;

import dev.fusebox.control.text.Names;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The program behind {@code scripts/bench}. */
public final class Bench {
  private static final PrintStream TABLES = System.out;

  private final Forks forks;
  private final Pattern filter;
  private @Nullable Score floor;

  private Bench(Forks forks, Pattern filter) {
    this.forks = forks;
    this.filter = filter;
  }

  /** Takes the agent's jar, a scratch folder, a suite, a mode, a filter and any JVM arguments. */
  public static void main(String[] args) throws Exception {
    System.setOut(System.err); // What the forks print stays out of the tables.
    String suite = args[2];
    List<Class<?>> all = comparisons();
    List<Class<?>> chosen =
        all.stream().filter(type -> suite.equals("all") || suite.equals(suite(type))).toList();
    if (chosen.isEmpty()) {
      List<String> suites = all.stream().map(Bench::suite).distinct().toList();
      System.err.println("No suite " + Names.quote(suite) + "; " + Names.hint(suite, suites));
      System.exit(2);
    }
    List<String> jvmArguments = List.of(args).subList(5, args.length);
    Forks forks =
        new Forks(Path.of(args[0]), Path.of(args[1]), args[3].equals("full"), jvmArguments);
    TABLES.printf(
        "JDK %s, %d %s cores, %s mode. Each figure is one core's time for a call: the median"
            + " iteration of one fork.%n",
        Runtime.version(),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        args[3]);
    Bench bench = new Bench(forks, Pattern.compile(args[4]));
    for (Class<?> type : chosen) {
      bench.compare(type);
    }
  }

  private void compare(Class<?> type) throws Exception {
    Comparison comparison = type.getAnnotation(Comparison.class);
    try (Surroundings surroundings = comparison.needs().getConstructor().newInstance()) {
      for (int threads : comparison.threads()) {
        List<Score> scores = new ArrayList<>();
        for (Method method : type.getMethods()) {
          String id = type.getSimpleName() + "." + method.getName() + "@" + threads;
          if (method.isAnnotationPresent(Contender.class) && filter.matcher(id).find()) {
            scores.add(
                forks.run(type, method, threads, comparison.warmUp(), surroundings.jvmArguments()));
          }
        }
        if (!scores.isEmpty()) {
          String table = new Scoreboard(scores, this::floor).markdown(goals(comparison, threads));
          TABLES.printf(
              "%n### %s, %d thread%s%n%n%s",
              comparison.title(), threads, threads == 1 ? "" : "s", table);
        }
      }
    }
  }

  private double floor() {
    if (floor == null) {
      try {
        floor = forks.run(Floor.class, Floor.class.getMethod("twoClockReads"), 1, 1, List.of());
      } catch (RunnerException | NoSuchMethodException e) {
        throw new IllegalStateException(e);
      }
    }
    return floor.nanos();
  }

  private static List<Goal> goals(Comparison comparison, int threads) {
    return Stream.of(comparison.goals())
        .filter(
            goal ->
                goal.threads().length == 0
                    || IntStream.of(goal.threads()).anyMatch(n -> n == threads))
        .toList();
  }

  private static List<Class<?>> comparisons() throws ClassNotFoundException {
    var silent = OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT);
    List<Class<?>> types = new ArrayList<>();
    for (var entry : BenchmarkList.defaultList().getAll(silent, List.of())) {
      Class<?> type = Class.forName(entry.getUserClassQName(), false, Bench.class.getClassLoader());
      if (type.isAnnotationPresent(Comparison.class) && !types.contains(type)) {
        types.add(type);
      }
    }
    types.sort(Comparator.comparing(Bench::suite).thenComparing(Class::getName));
    return types;
  }

  private static String suite(Class<?> type) {
    return type.getAnnotation(Comparison.class).suite();
  }
}
