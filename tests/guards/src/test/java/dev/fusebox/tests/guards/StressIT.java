package dev.fusebox.tests.guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Futures;
import com.sun.management.ThreadMXBean;
import dev.fusebox.Bulkhead;
import dev.fusebox.CircuitBreaker;
import dev.fusebox.Fallback;
import dev.fusebox.Fusebox;
import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.RejectedException;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import dev.fusebox.control.FaultSpec;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import dev.fusebox.control.SettingsChange;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jdk;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under load and at scale, nothing is lost, leaked or changed. */
class StressIT {
  static class Busy {
    static final LongAdder calls = new LongAdder();
    static final List<Thread> threads = new ArrayList<>();
    static volatile boolean stop;

    public static void main(String[] args) throws Exception {
      Puppet.serve(Busy.class);
    }

    @RateLimited(value = "200000/s", maxWait = "1ms")
    @CircuitBreaker(openFor = "5ms", slowCall = "2ms")
    @Timeout("3ms")
    @Retry(backoff = "1ms")
    @Bulkhead(value = 3, name = "slots")
    @Fallback("spare")
    static int blocking(int dice) throws Exception {
      if (dice == 0) {
        Thread.sleep(5);
      }
      if (dice == 1) {
        throw new IOException();
      }
      return dice;
    }

    static int spare() {
      return -1;
    }

    @Bulkhead(value = 3, name = "slots")
    @CircuitBreaker(openFor = "5ms")
    @Retry(backoff = "0")
    static CompletableFuture<Integer> later(int dice) {
      return CompletableFuture.supplyAsync(() -> 1 / (dice % 5));
    }

    static void begin() {
      for (int i = 0; i < 8; i++) {
        Thread thread = new Thread(Busy::callUntilStopped);
        threads.add(thread);
        thread.start();
      }
    }

    private static void callUntilStopped() {
      while (!stop) {
        int dice = ThreadLocalRandom.current().nextInt(50);
        try {
          blocking(dice);
          CompletableFuture<Integer> answer = later(dice);
          if (dice == 2) {
            answer.cancel(true);
          }
          answer.handle((value, failure) -> value).join();
          calls.increment();
        } catch (Exception e) {
          throw new AssertionError(e);
        }
      }
    }

    static long end() throws InterruptedException {
      stop = true;
      for (Thread thread : threads) {
        thread.join();
      }
      return calls.sum();
    }

    @RateLimited("1000000000/s")
    @CircuitBreaker
    @Fallback("spare")
    static int hot(int given) {
      return given + 1000;
    }

    static long bytesForEachCall() {
      ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      hot(0);
      long before = bean.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 1_000_000; i++) {
        hot(i);
      }
      return (bean.getCurrentThreadAllocatedBytes() - before) / 1_000_000;
    }

    @RateLimited(value = "10/s", per = "user")
    @Fallback("spare")
    static int perUser(@Key("user") String user) {
      return 0;
    }

    static void millionUsers() {
      for (int i = 0; i < 1_000_000; i++) {
        perUser("user-" + i);
      }
    }

    @Timeout("10m")
    @Bulkhead(100_000)
    @CircuitBreaker(slowCall = "10m")
    static void meet(CountDownLatch everybody) throws InterruptedException {
      everybody.countDown();
      everybody.await();
    }

    static boolean virtualThreads() throws Exception {
      ExecutorService executor =
          (ExecutorService)
              Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
      CountDownLatch everybody = new CountDownLatch(100_000);
      Callable<Void> task =
          () -> {
            meet(everybody);
            return null;
          };
      return executor.invokeAll(Collections.nCopies(100_000, task)).stream()
          .allMatch(Future::isDone);
    }

    /**
     * Deploys the application in a loader of its own, again and again, and counts the survivors.
     */
    static long redeploy() throws Exception {
      URL[] path = {
        Busy.class.getProtectionDomain().getCodeSource().getLocation(),
        Fusebox.class.getProtectionDomain().getCodeSource().getLocation()
      };
      for (int i = 0; i < 50; i++) {
        try (URLClassLoader loader =
            new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
          ((Runnable) loader.loadClass(WebApp.class.getName()).getConstructor().newInstance())
              .run();
          deployed.add(new WeakReference<>(loader));
        }
      }
      return loadersAlive();
    }

    static final List<WeakReference<ClassLoader>> deployed = new ArrayList<>();

    static long loadersAlive() {
      System.gc();
      return deployed.stream().filter(loader -> loader.get() != null).count();
    }
  }

  /** Gives the agent every chance to hold on to it: keys, results, handles and exceptions. */
  public static class WebApp implements Runnable {
    @RateLimited(value = "1/s", per = "app", name = "web")
    @Retry(backoff = "0")
    @Timeout("1m")
    @Fallback(value = "spare", lastGood = "1h")
    WebApp serve(@Key("app") WebApp key) {
      return this;
    }

    WebApp spare(RejectedException refusal) {
      return this;
    }

    @Override
    public void run() {
      serve(this);
      serve(this);
    }
  }

  @Test
  void everyCallIsCountedAndEverySlotComesBackWhileEverythingChanges(@TempDir Path folder)
      throws IOException {
    Path config = Files.writeString(folder.resolve("f.yaml"), "");
    try (App app = Jvm.of(Busy.class).option("config", config).start()) {
      Instance agent = app.instance();
      String blocking = Busy.class.getName() + "#blocking";
      String later = Busy.class.getName() + "#later";
      app.call("begin");
      Random random = new Random(1);
      for (int round = 0; round < 20; round++) {
        String target = round % 2 == 0 ? blocking : later;
        agent.addFault(
            FaultSpec.on(target)
                .delay(Duration.ofMillis(random.nextInt(5)))
                .naturalError()
                .percent(30)
                .build());
        agent.set(
            new SettingsChange(
                target,
                Map.of(
                    "bulkhead",
                    "" + (1 + random.nextInt(6)),
                    "bulkhead.maxWait",
                    random.nextInt(3) + "ms",
                    "bulkhead.isolation",
                    random.nextBoolean() ? "SEMAPHORE" : "THREAD_POOL",
                    "retry",
                    "" + random.nextBoolean(),
                    "timeout",
                    (1 + random.nextInt(4)) + "ms"),
                null,
                null));
        if (round % 5 == 0) {
          Files.writeString(
              config,
              "targets: {'%s': {circuitBreaker: {window: %d}}}".formatted(target, 20 + round));
          await()
              .atMost(App.PATIENCE)
              .until(
                  () ->
                      agent.settings(target).stream()
                          .anyMatch(setting -> setting.source() == Setting.Source.FILE));
        }
        agent.resetGuards();
        agent.stopAll();
        agent.unset(random.nextBoolean() ? blocking : later, List.of());
      }

      long calls = Long.parseLong(app.call("end"));

      assertThat(app.err()).doesNotContain("AssertionError");
      await()
          .atMost(App.PATIENCE)
          .untilAsserted(
              () -> {
                for (String name : List.of("#blocking", "#later")) {
                  assertThat(app.target(name).calls()).isEqualTo(calls);
                  assertThat(
                          app.target(name).bulkhead().inUse()
                              + app.target(name).bulkhead().waiting())
                      .isZero();
                }
              });
    }
  }

  @Test
  void aGuardedCallAllocatesNothingAndAMillionKeysFitASmallHeap() {
    try (App app = Jvm.of(Busy.class).flags("-Xmx64m").start()) {
      assertThat(app.call("bytesForEachCall")).isEqualTo("0");

      assertThat(app.call("millionUsers")).isEqualTo("null");
      assertThat(app.target("#perUser").calls()).isEqualTo(1_000_000);
      assertThat(app.target("#perUser").limiters().get(0).keys()).isLessThanOrEqualTo(100_000);
      await()
          .atMost(App.PATIENCE)
          .until(() -> app.target("#perUser").limiters().get(0).keys() == 0);
    }
  }

  @Test
  void fiftyRedeploysLeaveNoLoaderBehindAndKeepOneRow() {
    try (App app = Jvm.of(Busy.class).start()) {
      assertThat(app.call("redeploy")).matches("\\d+");

      await().atMost(App.PATIENCE).until(() -> app.call("loadersAlive").equals("0"));
      assertThat(app.target("WebApp#serve").stale()).isPositive();
      assertThat(app.target("WebApp#serve").calls()).isEqualTo(100);
    }
  }

  @Test
  void aHundredThousandVirtualThreadsAreInsideAtOnce() {
    Optional<Jdk> modern = Jdk.find(25);
    Assumptions.assumeTrue(modern.isPresent(), "virtual threads need a newer JDK");
    try (App app = Jvm.of(Busy.class).jdk(modern.orElseThrow()).start()) {
      assertThat(app.call("virtualThreads")).isEqualTo("true");

      assertThat(app.target("#meet").outcomes().ok()).isEqualTo(100_000);
      assertThat(app.target("#meet").bulkhead().inUse()).isZero();
    }
  }

  static class Libraries {
    public static void main(String[] args) throws Exception {
      Puppet.serve(Libraries.class);
    }

    record Line(String name, List<Integer> sizes, Map<String, Double> prices) {}

    static String work() throws Exception {
      ObjectMapper mapper = new ObjectMapper();
      var lengths =
          CacheBuilder.newBuilder().maximumSize(10).build(CacheLoader.from(String::length));
      List<Object> results = new ArrayList<>();
      for (String word : Splitter.on(' ').split("guards must not change what a method does")) {
        Line line =
            new Line(
                word, List.of(lengths.get(word)), ImmutableSortedMap.of(word, 1.5, "vat", 0.2));
        results.add(mapper.readValue(mapper.writeValueAsString(line), Line.class));
        results.add(Hashing.murmur3_128().hashString(word, StandardCharsets.UTF_8));
        results.add(TreeMultiset.create(word.chars().boxed().toList()));
        results.add(
            Futures.transform(Futures.immediateFuture(word), String::length, Runnable::run).get());
      }
      results.add(Sets.powerSet(new TreeSet<>(List.of(1, 2, 3))).stream().toList());
      try {
        mapper.readTree("{\"broken\": [1,");
      } catch (IOException e) {
        results.add(e);
      }
      return results.toString();
    }
  }

  @Test
  void observingEveryMethodOfGuavaAndJacksonChangesNothing(@TempDir Path folder) throws Exception {
    Path config =
        Files.writeString(
            folder.resolve("f.yaml"),
            "targets:\n  com.google.common.*: {observed: true}\n  com.fasterxml.jackson.*: {observed: true}\n");
    try (App app = Jvm.of(Libraries.class).option("config", config).flags("-Xverify:all").start()) {
      assertThat(app.call("work")).isEqualTo(Libraries.work().replace('\n', ' '));

      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.instance().targets("com.google.common.*")).hasSizeGreaterThan(1000);
      assertThat(app.instance().targets("*.ObjectMapper#writeValueAsString").get(0).calls())
          .isEqualTo(8);
    }
  }
}
