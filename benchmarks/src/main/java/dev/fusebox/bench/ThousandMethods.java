package dev.fusebox.bench;

import dev.fusebox.bench.run.Comparison;
import dev.fusebox.bench.run.Contender;
import dev.fusebox.bench.run.Goal;
import dev.fusebox.bench.run.Goal.Aim;
import dev.fusebox.control.Instance;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.DynamicType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A thousand guarded methods called in turn, so that no cache or branch predictor knows the next.
 * The warm-up is long, because HotSpot queues only a few of them at a time for its best compiler.
 */
@Comparison(
    suite = "methods",
    title = "1,000 guarded methods in turn",
    warmUp = 16,
    goals = {
      @Goal(aim = Aim.FASTER, times = 2),
      @Goal(aim = Aim.FASTER, times = 3),
      @Goal(aim = Aim.ADDS_LESS, times = 2),
      @Goal(aim = Aim.NO_ALLOCATION)
    })
public class ThousandMethods {
  private static final int COUNT = 1_000;

  /**
   * Copies of {@link CopiedMethod}. In a peer's JVM there is no agent, so they are plain bodies.
   */
  private static LongUnaryOperator[] copies() throws ReflectiveOperationException {
    LongUnaryOperator[] copies = new LongUnaryOperator[COUNT];
    DynamicType.Builder<CopiedMethod> original = new ByteBuddy().redefine(CopiedMethod.class);
    for (int i = 0; i < COUNT; i++) {
      byte[] bytes = original.name(CopiedMethod.class.getName() + i).make().getBytes();
      Class<?> copy = MethodHandles.lookup().defineClass(bytes);
      copies[i] = (LongUnaryOperator) copy.getConstructor().newInstance();
    }
    return copies;
  }

  /** The methods under the agent. */
  public static class Guarded extends UnderAgent {
    private LongUnaryOperator[] copies;

    @Override
    protected void prepare(Instance agent) throws ReflectiveOperationException {
      copies = copies();
    }

    @Override
    protected long call(long input) {
      return copies[(int) (input % COUNT)].applyAsLong(input);
    }

    @Override
    protected List<String> guards() {
      return List.of("rateLimited", "circuitBreaker", "fallback");
    }

    @Override
    protected int methods() {
      return COUNT;
    }
  }

  /** The methods alone. */
  @State(Scope.Benchmark)
  public static class Plain {
    private LongUnaryOperator[] bodies;

    @Setup
    public void make() throws ReflectiveOperationException {
      bodies = copies();
    }
  }

  /** A limiter, a breaker and a histogram for each method. */
  @State(Scope.Benchmark)
  public static class ManyGuards {
    private final Resilience4jCore[] guards = new Resilience4jCore[COUNT];
    private LongUnaryOperator[] bodies;

    @Setup
    public void make() throws ReflectiveOperationException {
      bodies = copies();
      Arrays.setAll(guards, i -> new Resilience4jCore());
    }
  }

  /** A resource and a histogram for each method. */
  @State(Scope.Benchmark)
  public static class ManyResources {
    private final SentinelRules[] rules = new SentinelRules[COUNT];
    private final List<String> names =
        IntStream.range(0, COUNT).mapToObj(i -> "bench" + i).toList();
    private LongUnaryOperator[] bodies;

    @Setup
    public void make() throws ReflectiveOperationException {
      bodies = copies();
      Arrays.setAll(rules, i -> new SentinelRules());
      SentinelRules.protect(names);
    }
  }

  @Benchmark
  @Contender(Work.FLOOR)
  public long floor(Plain plain, Work work) {
    long input = work.next();
    long start = System.nanoTime();
    long result = plain.bodies[(int) (input % COUNT)].applyAsLong(input);
    return result + System.nanoTime() - start;
  }

  @Benchmark
  @Contender("Fusebox")
  public long fusebox(Guarded guarded, Work work) {
    return guarded.call(work.next());
  }

  @Benchmark
  @Contender(Resilience4jCore.NAME)
  public long resilience4j(ManyGuards peer, Work work) {
    long input = work.next();
    int i = (int) (input % COUNT);
    return peer.guards[i].guarded(peer.bodies[i], input);
  }

  @Benchmark
  @Contender(SentinelRules.NAME)
  public long sentinel(ManyResources peer, Work work) {
    long input = work.next();
    int i = (int) (input % COUNT);
    return peer.rules[i].guarded(peer.names.get(i), peer.bodies[i], input);
  }
}
