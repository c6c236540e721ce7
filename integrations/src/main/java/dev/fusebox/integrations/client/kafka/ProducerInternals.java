package dev.fusebox.integrations.client.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.ClientResponse;
import org.apache.kafka.clients.producer.internals.ProduceRequestResult;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.clients.producer.internals.RecordAccumulator;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ProduceResponse.PartitionResponse;
import org.jspecify.annotations.Nullable;

/**
 * The members of the producer's classes that are not public, or that differ between versions. The
 * handles are constants, so that reading through them costs no more than a field does.
 */
final class ProducerInternals {
  private static final VarHandle PARTITION = field(ProducerBatch.class, "topicPartition");
  private static final VarHandle RECORD_COUNT = field(ProducerBatch.class, "recordCount");
  private static final VarHandle CREATED = field(ProducerBatch.class, "createdMs");
  private static final VarHandle RESULT = field(ProducerBatch.class, "produceFuture");
  private static final VarHandle BUILDER = field(ProducerBatch.class, "recordsBuilder");
  private static final VarHandle THUNKS = field(ProducerBatch.class, "thunks");
  private static final VarHandle CALLBACK = field(nested(ProducerBatch.class, "Thunk"), "callback");
  private static final VarHandle ACCUMULATOR = field(Sender.class, "accumulator");
  private static final VarHandle ACKS = field(Sender.class, "acks");
  private static final VarHandle REQUEST_TIMEOUT = field(Sender.class, "requestTimeoutMs");
  private static final VarHandle FORCE_CLOSE = field(Sender.class, "forceClose");
  private static final MethodHandle HAS_ROOM =
      method(BUILDER.varType(), "hasRoomFor", long.class, byte[].class);
  private static final MethodHandle RUN_ONCE = method(Sender.class, "runOnce");
  private static final MethodHandle COMPLETE_BATCH =
      method(
          Sender.class, "completeBatch", ProducerBatch.class, PartitionResponse.class, long.class);
  private static final MethodHandle FIRE_CALLBACKS =
      method(ProducerBatch.class, "completeFutureAndFireCallbacks");

  /** What a batch is told when its request times out. Old versions take that for a disconnect. */
  static final Errors REQUEST_TIMEOUT_ERROR =
      Arrays.stream(ClientResponse.class.getMethods())
              .anyMatch(m -> m.getName().equals("wasTimedOut"))
          ? Errors.REQUEST_TIMED_OUT
          : Errors.NETWORK_EXCEPTION;

  private ProducerInternals() {}

  /** Throws a {@link LinkageError} if this version of the client lacks one of the members. */
  static void link() throws IllegalAccessException {
    MethodHandles.lookup().ensureInitialized(ProducerInternals.class);
  }

  static TopicPartition partition(ProducerBatch batch) {
    return (TopicPartition) PARTITION.get(batch);
  }

  static int recordCount(ProducerBatch batch) {
    return (int) RECORD_COUNT.get(batch);
  }

  static long createdMillis(ProducerBatch batch) {
    return (long) CREATED.get(batch);
  }

  static ProduceRequestResult result(ProducerBatch batch) {
    return (ProduceRequestResult) RESULT.get(batch);
  }

  static @Nullable Object firstCallback(ProducerBatch batch) {
    return CALLBACK.get(((List<?>) THUNKS.get(batch)).get(0));
  }

  /** Whether {@code tryAppend} will take the record in these arguments. */
  static boolean hasRoom(ProducerBatch batch, Object[] args) throws Throwable {
    return (boolean)
        HAS_ROOM.invoke(
            BUILDER.get(batch),
            (long) args[0],
            (byte[]) args[1],
            (byte[]) args[2],
            (Header[]) args[3]);
  }

  static RecordAccumulator accumulator(Sender sender) {
    return (RecordAccumulator) ACCUMULATOR.get(sender);
  }

  static boolean expectsAcks(Sender sender) {
    return (short) ACKS.get(sender) != 0;
  }

  static long requestTimeoutNanos(Sender sender) {
    return MILLISECONDS.toNanos((int) REQUEST_TIMEOUT.get(sender));
  }

  static boolean isForcedToClose(Sender sender) {
    return (boolean) FORCE_CLOSE.getVolatile(sender);
  }

  static void runOnce(Sender sender) throws Throwable {
    RUN_ONCE.invoke(sender);
  }

  static void completeBatch(Sender sender, Object[] args) throws Throwable {
    COMPLETE_BATCH.bindTo(sender).invokeWithArguments(args);
  }

  static void fireCallbacks(ProducerBatch batch, Object[] args) throws Throwable {
    FIRE_CALLBACKS.bindTo(batch).invokeWithArguments(args);
  }

  private static Class<?> nested(Class<?> owner, String name) {
    return Arrays.stream(owner.getDeclaredClasses())
        .filter(type -> type.getSimpleName().equals(name))
        .findFirst()
        .orElseThrow(() -> new LinkageError("there is no " + owner.getName() + "$" + name));
  }

  private static VarHandle field(Class<?> owner, String name) {
    try {
      return lookupIn(owner).unreflectVarHandle(owner.getDeclaredField(name));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("there is no " + owner.getName() + "#" + name, e);
    }
  }

  /** The method whose parameters start with these. */
  private static MethodHandle method(Class<?> owner, String name, Class<?>... first) {
    try {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && Arrays.equals(Arrays.copyOf(method.getParameterTypes(), first.length), first)) {
          return lookupIn(owner).unreflect(method);
        }
      }
      throw new NoSuchMethodException(name);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("there is no " + owner.getName() + "#" + name, e);
    }
  }

  private static MethodHandles.Lookup lookupIn(Class<?> owner) throws IllegalAccessException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
  }
}
