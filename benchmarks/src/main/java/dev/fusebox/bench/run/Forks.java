package dev.fusebox.bench.run;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/**
 * Runs one benchmark in a forked JVM.
 *
 * @param scratch a folder for the agent's home and the peers' logs
 * @param extraArguments more arguments for each JVM, such as a profiler's
 */
record Forks(Path agentJar, Path scratch, boolean full, List<String> extraArguments) {
  Score run(Class<?> type, Method benchmark, int threads, int warmUp, List<String> surroundings)
      throws RunnerException {
    List<String> arguments = new ArrayList<>(List.of("-Xms1g", "-Xmx1g", "-XX:+UseG1GC"));
    arguments.add("-Dcsp.sentinel.log.dir=" + scratch);
    if (Score.isFusebox(benchmark.getName())) {
      arguments.addAll(
          List.of("-javaagent:" + agentJar, "-Dfusebox.port=0", "-Dfusebox.home=" + scratch));
    }
    arguments.addAll(surroundings);
    arguments.addAll(extraArguments);
    String name = type.getName() + "." + benchmark.getName();
    Warmup own = benchmark.getAnnotation(Warmup.class);
    int warmUpIterations = own == null ? 4 : own.iterations();
    int cores = Runtime.getRuntime().availableProcessors();
    // A crowd of threads takes a while to start and stop, so it gets fewer, longer iterations.
    boolean crowded = threads > cores;
    TimeValue iteration = TimeValue.milliseconds(crowded ? 1_000 : full ? 400 : 200);
    Options options =
        new OptionsBuilder()
            .include("^" + name.replace(".", "\\.") + "$")
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.NANOSECONDS)
            .threads(threads)
            .forks(1)
            .warmupIterations(full ? warmUpIterations : warmUpIterations / 2)
            .warmupTime(TimeValue.milliseconds(500L * warmUp))
            .measurementIterations(full && !crowded ? 5 : 3)
            .measurementTime(iteration)
            .addProfiler(GCProfiler.class)
            .jvmArgs(arguments.toArray(String[]::new))
            .shouldFailOnError(true)
            .verbosity(extraArguments.isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL)
            .build();
    RunResult run = new Runner(options).runSingle();
    Statistics callsPerNano =
        crowded ? overWholeIterations(run, iteration) : run.getPrimaryResult().getStatistics();
    Result<?> bytes = run.getSecondaryResults().get("gc.alloc.rate.norm");
    return new Score(
        benchmark.getName(),
        benchmark.getAnnotation(Contender.class).value(),
        Math.min(threads, cores) / callsPerNano.getPercentile(50),
        callsPerNano.getStandardDeviation() / callsPerNano.getMean(),
        bytes == null ? 0 : bytes.getStatistics().getPercentile(50));
  }

  /**
   * JMH adds up each thread's rate over its own span, which overstates the total when threads wait
   * their turn for a core. This divides all their calls by the iteration's length.
   */
  private static Statistics overWholeIterations(RunResult run, TimeValue iteration) {
    double nanos = (double) iteration.convertTo(TimeUnit.NANOSECONDS);
    return new ListStatistics(
        run.getAggregatedResult().getIterationResults().stream()
            .mapToDouble(result -> (double) result.getMetadata().getMeasuredOps() / nanos)
            .toArray());
  }
}
