package dev.fusebox.integrations.client.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.control.KafkaCommand;
import dev.fusebox.core.fault.Injection;
import dev.fusebox.core.tester.MarkedRequest;
import dev.fusebox.core.tester.trace.CallRecord;
import dev.fusebox.core.tester.trace.HttpWrite;
import dev.fusebox.core.tester.trace.Operation;
import dev.fusebox.integrations.client.ClientCall;
import dev.fusebox.integrations.client.ClientCalls;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.internals.ProduceRequestResult;
import org.apache.kafka.clients.producer.internals.ProducerBatch;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** What a tester's request has sent, for its own flush and for the audit's judgement of writes. */
final class TestersSends {
  /** A send is a write whose headers and value may hold an idempotency key, as a POST's may. */
  static final Operation WRITE =
      new Operation(KafkaCommand.SEND.name(), null, 0, Operation.Effect.HTTP_WRITE, null);

  private final Attachments<MarkedRequest, Set<ProduceRequestResult>> delayed = new Attachments<>();

  /** The traced sends of each open transaction. The thread that began it is taken to make them. */
  private final Attachments<Thread, List<CallRecord>> uncommitted = new Attachments<>();

  /** Gives a traced send's text to its record, to be searched for a key. */
  static void describe(
      ClientCall call, byte @Nullable [] key, byte @Nullable [] value, Header[] headers) {
    CallRecord traced = call.traced();
    HttpWrite content = call.tracedWrite();
    if (traced == null || content == null) {
      return;
    }
    for (Header header : headers) {
      traced.header(
          header.key(), header.value() == null ? null : new String(header.value(), UTF_8));
    }
    for (byte[] part : new byte[][] {key, {'\n'}, value}) {
      content.body(ByteBuffer.wrap(part == null ? new byte[0] : part));
    }
    content.bodyEnded();
  }

  void appended(ClientCall call, ProducerBatch batch) {
    MarkedRequest request = MarkedRequest.current();
    if (request == null) {
      return;
    }
    Injection fault = call.injection();
    if (fault != null && fault.delayNanos() > 0) {
      Set<ProduceRequestResult> results = delayed.attach(request, ConcurrentHashMap.newKeySet());
      results.removeIf(ProduceRequestResult::completed);
      results.add(ProducerInternals.result(batch));
    }
    List<CallRecord> transaction = uncommitted.get(Thread.currentThread());
    if (transaction != null && call.traced() != null) {
      transaction.add(call.traced());
    }
  }

  /** A tester's delayed send is hidden from everybody's flush, so its own must wait for it here. */
  @Nullable Exit flush() {
    MarkedRequest request = MarkedRequest.current();
    Set<ProduceRequestResult> results = request == null ? null : delayed.get(request);
    if (results == null) {
      return null;
    }
    return (returned, thrown) -> {
      try {
        for (ProduceRequestResult result :
            thrown == null ? results : Set.<ProduceRequestResult>of()) {
          result.await();
        }
        return null;
      } catch (InterruptedException e) {
        return Answer.throwing(new InterruptException("Flush interrupted.", e));
      }
    };
  }

  @Nullable Exit beginTransaction() {
    if (ClientCalls.isTraced()) {
      uncommitted.put(Thread.currentThread(), new ArrayList<>());
    } else if (uncommitted.size() != 0) {
      uncommitted.remove(Thread.currentThread());
    }
    return null;
  }

  /** Once a transaction has been aborted, none of its sends is a write that stays. */
  @Nullable Exit endTransaction(boolean aborting) {
    if (uncommitted.size() == 0) {
      return null;
    }
    return (returned, thrown) -> {
      List<CallRecord> sends =
          aborting || thrown == null ? uncommitted.remove(Thread.currentThread()) : null;
      if (sends != null && aborting) {
        sends.forEach(CallRecord::undone);
      }
      return null;
    };
  }
}
