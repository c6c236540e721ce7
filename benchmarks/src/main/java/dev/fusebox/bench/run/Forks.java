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
    Options options =
        new OptionsBuilder()
            .include("^" + name.replace(".", "\\.") + "$")
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.NANOSECONDS)
            .threads(threads)
            .forks(1)
            .warmupIterations(full ? warmUpIterations : warmUpIterations / 2)
            .warmupTime(TimeValue.milliseconds(500L * warmUp))
            .measurementIterations(full ? 5 : 3)
            .measurementTime(TimeValue.milliseconds(full ? 400 : 200))
            .addProfiler(GCProfiler.class)
            .jvmArgs(arguments.toArray(String[]::new))
            .shouldFailOnError(true)
            .verbosity(extraArguments.isEmpty() ? VerboseMode.SILENT : VerboseMode.NORMAL)
            .build();
    RunResult run = new Runner(options).runSingle();
    Statistics callsPerNano = run.getPrimaryResult().getStatistics();
    Result<?> bytes = run.getSecondaryResults().get("gc.alloc.rate.norm");
    int busyCores = Math.min(threads, Runtime.getRuntime().availableProcessors());
    return new Score(
        benchmark.getName(),
        benchmark.getAnnotation(Contender.class).value(),
        busyCores / callsPerNano.getPercentile(50),
        callsPerNano.getStandardDeviation() / callsPerNano.getMean(),
        bytes == null ? 0 : bytes.getStatistics().getPercentile(50));
  }
}
