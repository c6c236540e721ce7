package com.example.guest;

import dev.fusebox.RateLimited;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ForkJoinPool;

/** Sizes the common pool as it starts, and has a loader that loads a class to find a resource. */
public final class Unusual extends ClassLoader {
  public static final String HOOKED = "java.util.concurrent.CompletableFuture$OrRun";

  public interface Service {}

  static final class Limited implements Service {
    @RateLimited("1/s")
    void call() {}
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
    try (InputStream in = Unusual.class.getResourceAsStream("Unusual$Limited.class")) {
      byte[] bytes = in.readAllBytes();
      new Unusual().defineClass(null, bytes, 0, bytes.length);
    }
    System.out.println("parallelism " + ForkJoinPool.getCommonPoolParallelism());
    Thread.currentThread().join();
  }

  /** The agent calls it from its transformer, to read the guarded class's supertypes. */
  @Override
  public InputStream getResourceAsStream(String name) {
    Class.forName(Object.class.getModule(), HOOKED);
    return super.getResourceAsStream(name);
  }
}
