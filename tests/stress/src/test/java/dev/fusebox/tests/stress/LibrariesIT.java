package dev.fusebox.tests.stress;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Futures;
import dev.fusebox.harness.App;
import dev.fusebox.harness.Jvm;
import dev.fusebox.harness.Puppet;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Weaving changes no behaviour, even of every method of two large libraries. */
class LibrariesIT {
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
            """
            targets:
              com.google.common.*: {observed: true}
              com.fasterxml.jackson.*: {observed: true}
            """);
    try (App app = Jvm.of(Libraries.class).option("config", config).flags("-Xverify:all").start()) {
      assertThat(app.call("work")).isEqualTo(Libraries.work().replace('\n', ' '));

      assertThat(app.instance().status().problems()).isEmpty();
      assertThat(app.instance().targets("com.google.common.*")).hasSizeGreaterThan(1000);
      assertThat(app.instance().targets("com.fasterxml.jackson.*")).hasSizeGreaterThan(1000);
      assertThat(app.instance().targets("*.ObjectMapper#writeValueAsString").get(0).calls())
          .isEqualTo(8);
    }
  }
}
