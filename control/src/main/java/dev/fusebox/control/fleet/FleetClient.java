package dev.fusebox.control.fleet;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Lease;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Status;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.FanOut.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes requests to the chosen members of a fleet, and keeps track of what their answers show: who
 * is down, who has restarted, and who lacks which change.
 */
final class FleetClient implements AutoCloseable {
  /** A change that has waited so long for a member is dropped, and stays listed as missed. */
  private static final Duration MAX_DELAY = Duration.ofSeconds(60);

  private final MergedEvents events;
  private final Roster roster;
  private final FanOut fanOut;
  private final Predicate<String> chosen;

  FleetClient(MergedEvents events, Roster roster, FanOut fanOut, Predicate<String> chosen) {
    this.events = events;
    this.roster = roster;
    this.fanOut = fanOut;
    this.chosen = chosen;
  }

  /** A client to some members, which shares all that this one knows. */
  FleetClient only(Predicate<String> ids) {
    return new FleetClient(events, roster, fanOut, ids);
  }

  List<Member> members() {
    return roster.members().stream().filter(member -> chosen.test(member.id())).toList();
  }

  long stopAlls() {
    return roster.stopAlls(chosen);
  }

  /** The answers that came, by member. */
  <T> Map<String, T> ask(Function<Instance, T> question) {
    return read(member -> question.apply(member.instance())).values();
  }

  /** Every member, whether it answers or not. */
  List<Status.Member> statuses() {
    for (Answer<Status> answer : read(this::refresh).each()) {
      // Whatever keeps a member from telling its status, a wrong token included, is shown on it.
      RuntimeException failure = answer.failure();
      if (failure != null && !(failure instanceof UnreachableException)) {
        answer.member().failed(String.valueOf(failure.getMessage()));
      }
    }
    return members().stream().map(Member::view).toList();
  }

  List<Event> events(long after) {
    Answers<List<Event>> fresh =
        read(
            member -> {
              refresh(member);
              return member.instance().events(events.cursor(member.id()));
            });
    events.absorb(fresh.values());
    return events.after(after, chosen);
  }

  /** Makes a change on every member, and throws unless all took it. */
  <T> Map<String, T> change(Change change, Function<Instance, T> request) {
    boolean absenceIsFine = change.kind() == Change.Kind.REMOVES;
    Set<Member> takers = ConcurrentHashMap.newKeySet();
    Answers<T> answers =
        send(
            change,
            member -> {
              try {
                T value = request.apply(member.instance());
                takers.add(member);
                return value;
              } catch (NotFoundException absent) {
                if (absenceIsFine) {
                  takers.add(member);
                }
                throw absent;
              }
            },
            absenceIsFine);
    for (Answer<T> answer : answers.each()) {
      Member member = answer.member();
      member.sentChanges().record(change, () -> takers.contains(member));
    }
    answers.requireAll(change.description(), absenceIsFine);
    return answers.values();
  }

  /** Renews a fault on the members that hold it. */
  Map<String, List<Fault>> renew(String id, @Nullable Duration lease) {
    Answers<List<Fault>> answers =
        send(null, member -> List.of(member.instance().renewFault(id, lease)), true);
    for (Answer<List<Fault>> answer : answers.each()) {
      List<Fault> renewed = answer.value();
      if (renewed != null) {
        Fault fault = renewed.get(0);
        Duration left = Duration.ofMillis(fault.remainingMillis());
        answer
            .member()
            .sentChanges()
            .record(Change.fault(id, fault.spec().target(), left), () -> true);
      }
    }
    answers.requireAll("the renewal of fault " + id, true);
    return answers.values();
  }

  @Override
  public void close() {
    roster.close();
    fanOut.close();
  }

  private <T> Answers<T> read(Function<Member, T> request) {
    return new Answers<>(fanOut.read(members(), request));
  }

  private <T> Answers<T> send(
      @Nullable Change change, Function<Member, T> request, boolean absenceIsFine) {
    Lease worthSending = Lease.of(MAX_DELAY, System.nanoTime());
    AtomicBoolean reported = new AtomicBoolean();
    Function<Member, T> deliver =
        member -> {
          if (worthSending.isOver(System.nanoTime())) {
            throw new UnreachableException("did not answer for a minute");
          }
          // A restart that was noticed only after this change would seem to have lost it.
          refresh(member);
          if (reported.get() && change != null && member.queue().holdsEndOf(change)) {
            throw new NotFoundException("the fault was ended before it could be sent");
          }
          return request.apply(member);
        };
    Answers<T> answers = new Answers<>(fanOut.change(members(), change, deliver));
    reported.set(true);
    answers.requireSound(absenceIsFine);
    return answers;
  }

  private Status refresh(Member member) {
    Status status = member.instance().status();
    if (member.update(status)) {
      events.restarted(member.id());
    }
    return status;
  }
}
