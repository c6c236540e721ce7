package dev.fusebox.tests.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fusebox.control.Latency;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Child;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Scratch;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogProcessor;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HistogramLogIT {
  private static final Path HOME = Scratch.folder();
  private static App first;
  private static App second;
  private static Api api;

  @BeforeAll
  static void start() {
    first = Jvm.of(Service.class).home(HOME).start();
    api = new Api(first.instanceFile().url(), first.instanceFile().token());
    second = Jvm.of(Service.class).home(HOME).start();
    first.call("failures", "plain", "500");
    api.fault("plain", "'error': true, 'delay': '20ms'", 201);
    first.call("failures", "plain", "3");
    second.call("failures", "plain", "40");
  }

  @AfterAll
  static void stop() {
    first.close();
    second.close();
  }

  @Test
  void theLogReaderFindsTheTotalsAndEachSecond() {
    String log = logWithEverySecond();

    Histogram all = lines(log, null).get(0);
    assertThat(Latency.of(all)).isEqualTo(first.instance().targets("*#plain").get(0).latency());
    assertThat(all.getEndTimeStamp()).isGreaterThan(all.getStartTimeStamp());
    assertThat(count(log, "ok")).isEqualTo(500);
    assertThat(count(log, "failed")).isEqualTo(3);
    assertThat(count(log, "fallback")).isZero();
    assertThat(lines(log, "failed").get(0).getMinValue()).isGreaterThan(19_000_000);
    assertThat(lines(log, "seconds"))
        .allSatisfy(
            line -> {
              assertThat(line.getEndTimeStamp() - line.getStartTimeStamp()).isBetween(999L, 1001L);
              assertThat(line.getStartTimeStamp())
                  .isBetween(all.getStartTimeStamp(), all.getEndTimeStamp());
            });
  }

  @Test
  void theLogProcessorCountsEachCallOnce() throws IOException {
    String log = logWithEverySecond();

    assertThat(process(log)).containsPattern("Total count += +503]");
    assertThat(process(log, "-tag", "seconds")).containsPattern("Total count += +503]");
    assertThat(process(download("idle"))).containsPattern("Total count += +0]");
  }

  @Test
  void theCommandMergesSeveralAgents() {
    Cli.Result result =
        Cli.run(HOME, "hlog", "*Service#plain", "--pid=" + first.pid(), "--pid=" + second.pid());

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(count(result.out(), null)).isEqualTo(543);
    assertThat(lines(result.out(), null).get(0).getStartTimeStamp())
        .isLessThan(second.instance().status().startedAt());
  }

  @Test
  void anUnknownOrAmbiguousTargetGivesNoLog() {
    api.json("GET", "/api/hlog?target=a.Missing%23method", "", 404);
    Cli.Result result = Cli.run(HOME, "hlog", "*Service#*", "--pid=" + first.pid());

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("Service#* matches", "a log holds one");
  }

  private static String logWithEverySecond() {
    return await()
        .atMost(Child.PATIENCE)
        .until(() -> download("plain"), log -> count(log, "seconds") == 503);
  }

  private static String download(String method) {
    return api.send("GET", "/api/hlog?target=" + Service.class.getName() + "%23" + method, "")
        .body();
  }

  private static List<Histogram> lines(String log, String tag) {
    List<Histogram> lines = new ArrayList<>();
    try (var reader = new HistogramLogReader(new ByteArrayInputStream(log.getBytes(UTF_8)))) {
      while (reader.nextIntervalHistogram() instanceof Histogram line) {
        if (Objects.equals(line.getTag(), tag)) {
          lines.add(line);
        }
      }
    }
    return lines;
  }

  private static long count(String log, String tag) {
    return lines(log, tag).stream().mapToLong(Histogram::getTotalCount).sum();
  }

  /** The percentile distribution that the processor writes. */
  private static String process(String log, String... flags) throws IOException {
    Path in = Files.writeString(Scratch.folder().resolve("target.hlog"), log);
    List<String> args = new ArrayList<>(List.of("-i", in.toString(), "-o", in + ".out"));
    args.addAll(List.of(flags));
    Runnable processor = new HistogramLogProcessor(args.toArray(String[]::new));
    processor.run();
    return Files.readString(Path.of(in + ".out.hgrm"));
  }
}
