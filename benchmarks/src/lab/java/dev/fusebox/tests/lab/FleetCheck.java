package dev.fusebox.tests.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Cli;
import dev.fusebox.harness.RedisServer;
import dev.fusebox.harness.SampleShop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The limiter drill on fleets of shops. Too slow for CI: see drill-fleet. */
class FleetCheck {
  private static final List<SampleShop> SHOPS = new ArrayList<>();

  @BeforeAll
  static void start() {
    IntStream.range(0, 4).forEach(i -> SHOPS.add(SampleShop.start()));
  }

  @AfterAll
  static void stop() {
    SHOPS.forEach(SampleShop::close);
  }

  private static Cli.Result drill(List<SampleShop> shops, List<Integer> routes, String... flags) {
    List<String> args = new ArrayList<>(List.of("drill", "limiter", "Catalog#products"));
    shops.forEach(shop -> args.add("--agent=" + shop.app().instanceFile().link()));
    routes.forEach(i -> args.add("--url=" + shops.get(i).url("/products")));
    args.addAll(List.of(flags));
    Cli.Result result = Cli.run(args.toArray(String[]::new));
    result
        .err()
        .lines()
        .filter(line -> line.matches("  [A-Z]+ .*|fusebox.*"))
        .forEach(System.out::println);
    return result;
  }

  @Test
  void fourInstancesAdmitFourTimesTheLimit() {
    Cli.Result result = drill(SHOPS, List.of(0, 1, 2, 3));
    assertThat(result.status()).as(result.out()).isZero();
    assertThat(result.err()).contains("400/s is admitted");
  }

  @Test
  void unevenLoadIsNamed() {
    Cli.Result result =
        drill(SHOPS, List.of(0, 0, 0, 0, 0, 1, 2, 3, 0, 1), "--set", "rateLimited=25/s");
    assertThat(result.status()).as(result.out()).isEqualTo(1);
    assertThat(result.err()).contains("WARNING The load is even across the instances");
  }

  @Test
  void aLimitSharedThroughRedisHoldsForAllTogether() {
    Path config = Build.root().resolve("samples/shop/cluster.yaml");
    try (RedisServer redis = RedisServer.start();
        SampleShop one =
            SampleShop.start(jvm -> jvm.option("config", config).option("redis", redis.url()));
        SampleShop two =
            SampleShop.start(jvm -> jvm.option("config", config).option("redis", redis.url()))) {
      Cli.Result result = drill(List.of(one, two), List.of(0, 1));
      assertThat(result.status()).as(result.out()).isZero();
      assertThat(result.err()).contains("100/s is admitted", "PASSED  Redis decides");
    }
  }
}
