package dev.fusebox.integrations.client.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fusebox.core.request.HeldHeaders;
import dev.fusebox.core.request.InboundRequest;
import dev.fusebox.core.request.RequestContext;
import dev.fusebox.core.request.SampledCall;
import dev.fusebox.core.scope.Scope;
import dev.fusebox.core.target.Target;
import dev.fusebox.integrations.hook.Answer;
import dev.fusebox.integrations.hook.Attachments;
import dev.fusebox.integrations.hook.Exit;
import java.lang.ref.WeakReference;
import java.util.AbstractList;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Makes the handling of each record a request, whose route is the record's topic.
 *
 * <p>A record's request begins when the polling thread takes it from an iterator, and ends at the
 * next. Code that handles a poll's records together does so after its loop. So if they are all of
 * one topic, the last request lasts until the thread commits, polls or closes its consumer.
 */
final class RecordRequests {
  /** What one thread's latest poll gave. Only that thread uses it. */
  private final class Polled {
    final WeakReference<Object> records;
    final boolean oneTopic;
    @Nullable InboundRequest request;
    boolean inLoop;

    /** The polling thread, until it is done with the records. */
    final WeakReference<Thread> thread = new WeakReference<>(Thread.currentThread());

    Polled(Object records, boolean oneTopic) {
      this.records = new WeakReference<>(records);
      this.oneTopic = oneTopic;
    }

    void begin(ConsumerRecord<?, ?> record) {
      Target topic = topics.of(record.topic());
      inLoop = true;
      if (request != null
          && topic.equals(request.route())
          && request.mark() == null
          && !HeldHeaders.any()
          && !SampledCall.isPossible(topic.bodyWires())) {
        request.standForNext();
        return;
      }
      endRequest();
      InboundRequest next = new InboundRequest(name -> header(record, name));
      next.route(topic);
      next.context().enterTask();
      request = next;
    }

    void endLoop() {
      inLoop = false;
      if (!oneTopic) {
        endRequest();
      }
    }

    void endRequest() {
      InboundRequest ending = request;
      if (ending != null) {
        request = null;
        ending.end();
        RequestContext.leaveTask();
      }
    }
  }

  private final Topics topics;
  private final Attachments<Thread, Polled> polled = new Attachments<>();

  RecordRequests(Topics topics) {
    this.topics = topics;
  }

  /** This thread is given records. If it polls while it serves a request, they are part of that. */
  void delivered(ConsumerRecords<?, ?> records) {
    InboundRequest serving = InboundRequest.current();
    if (serving == null || serving.hasEnded()) {
      String any = records.partitions().iterator().next().topic();
      boolean oneTopic = true;
      for (TopicPartition partition : records.partitions()) {
        oneTopic &= partition.topic().equals(any);
      }
      polled.put(Thread.currentThread(), new Polled(records, oneTopic));
    }
  }

  /** This thread is done with its records. */
  void finish() {
    Polled last = polled.remove(Thread.currentThread());
    if (last != null) {
      last.thread.clear();
      last.endRequest();
    }
  }

  /** Hides a record's request from a commit, which would show as the topic calling itself. */
  @Nullable Scope committing() {
    Polled last = polled.get(Thread.currentThread());
    if (last != null && !last.inLoop) {
      last.endRequest();
    }
    return last == null || last.request == null ? null : RequestContext.NONE.enter();
  }

  /**
   * The exit of a method of {@code ConsumerRecords} that gives an iterator, a list or an iterable.
   */
  @Nullable Exit follow(Object records) {
    Polled last = polled.get(Thread.currentThread());
    if (last == null || !last.records.refersTo(records)) {
      return null;
    }
    return (returned, thrown) -> {
      if (returned instanceof Iterator<?> iterator) {
        return Answer.returning(new Loop(iterator, last));
      }
      if (returned instanceof List<?> list) {
        return Answer.returning(new RecordList(list, last));
      }
      return returned instanceof Iterable<?> iterable
          ? Answer.returning((Iterable<Object>) () -> new Loop(iterable.iterator(), last))
          : null;
    };
  }

  /** Lets a fault that is held to a header see the record's. Null if no fault is. */
  static @Nullable Scope withHeadersOf(ConsumerRecord<?, ?> record) {
    if (!HeldHeaders.any()) {
      return null;
    }
    InboundRequest own = new InboundRequest(name -> header(record, name));
    return own.mark() == null ? null : own.context().enter();
  }

  private static @Nullable String header(ConsumerRecord<?, ?> record, String name) {
    for (Header header : record.headers()) {
      if (name.equalsIgnoreCase(header.key()) && header.value() != null) {
        return new String(header.value(), UTF_8);
      }
    }
    return null;
  }

  private static final class Loop implements Iterator<Object> {
    private final Iterator<?> records;
    private final Polled poll;

    Loop(Iterator<?> records, Polled poll) {
      this.records = records;
      this.poll = poll;
    }

    /** The application may keep an iterator past the next poll, or pass it to another thread. */
    private boolean isFollowed() {
      return poll.thread.refersTo(Thread.currentThread());
    }

    @Override
    public boolean hasNext() {
      boolean more = records.hasNext();
      if (!more && isFollowed()) {
        poll.endLoop();
      }
      return more;
    }

    @Override
    public Object next() {
      Object next = records.next();
      if (next instanceof ConsumerRecord<?, ?> record && isFollowed()) {
        poll.begin(record);
      }
      return next;
    }
  }

  private static final class RecordList extends AbstractList<Object> {
    private final List<?> records;
    private final Polled poll;

    RecordList(List<?> records, Polled poll) {
      this.records = records;
      this.poll = poll;
    }

    @Override
    public Object get(int index) {
      return records.get(index);
    }

    @Override
    public int size() {
      return records.size();
    }

    @Override
    public Iterator<Object> iterator() {
      return new Loop(records.iterator(), poll);
    }
  }
}
