package dev.fusebox.control.fleet;

import dev.fusebox.control.Event;
import dev.fusebox.control.Fault;
import dev.fusebox.control.ForbiddenException;
import dev.fusebox.control.Instance;
import dev.fusebox.control.Lease;
import dev.fusebox.control.LiveChange;
import dev.fusebox.control.NotFoundException;
import dev.fusebox.control.Status;
import dev.fusebox.control.UnreachableException;
import dev.fusebox.control.fleet.DesiredState.Difference;
import dev.fusebox.control.fleet.FanOut.Answer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes requests to the chosen members of a fleet, and keeps track of what their answers show: who
 * is down, who has restarted, and who has which live changes.
 */
final class FleetClient implements AutoCloseable {
  /**
   * A change that has waited so long for a member is dropped, and the member then differs from the
   * rest.
   */
  private static final Duration MAX_DELAY = Duration.ofSeconds(60);

  private final MergedEvents events;
  private final Roster roster;
  private final FanOut fanOut;
  private final @Nullable DesiredState desired;
  private final @Nullable Set<String> chosen;

  /**
   * Makes a client.
   *
   * @param desired null for a fleet that lasts only as long as a command, and compares nothing
   * @param chosen the ids of some members, or null for all
   */
  FleetClient(
      MergedEvents events,
      Roster roster,
      FanOut fanOut,
      @Nullable DesiredState desired,
      @Nullable Set<String> chosen) {
    this.events = events;
    this.roster = roster;
    this.fanOut = fanOut;
    this.desired = desired;
    this.chosen = chosen;
  }

  /** A client to some members, which shares all that this one knows. */
  FleetClient only(Set<String> ids) {
    return new FleetClient(events, roster, fanOut, desired, ids);
  }

  FleetClient comparing() {
    return new FleetClient(events, roster, fanOut, new DesiredState(), chosen);
  }

  List<Member> members() {
    return roster.members().stream().filter(member -> isChosen(member.id())).toList();
  }

  long stopAlls() {
    return roster.stopAlls(this::isChosen);
  }

  /** The answers that came, by member. */
  <T> Map<String, T> ask(Function<Instance, T> question) {
    return read(member -> question.apply(member.instance())).values();
  }

  /** Every member, whether it answers or not. */
  List<Status.Member> statuses() {
    for (Answer<Status> answer : read(this::inspect).each()) {
      // Whatever keeps a member from telling its status, a wrong token included, is shown on it.
      RuntimeException failure = answer.failure();
      if (failure != null && !(failure instanceof UnreachableException)) {
        answer.member().failed(String.valueOf(failure.getMessage()));
      }
    }
    if (desired != null) {
      desired.prune(roster.members());
    }
    return members().stream()
        .map(member -> member.view(differences(member).stream().map(Difference::describe).toList()))
        .toList();
  }

  /** Reads the members' live changes. */
  void readLiveChanges() {
    read(
        member -> {
          refresh(member);
          observe(member);
          return true;
        });
  }

  /** The live changes as they were last read, from members that no longer answer too. */
  List<LiveChange> knownLiveChanges() {
    return StateMerge.liveChanges(
        members().stream().flatMap(member -> member.liveChanges().stream()).toList());
  }

  /** Gives each member what it lacks, and takes away what it should no longer have. */
  void align(boolean faultsAllowed) {
    statuses();
    Function<Member, Boolean> mend =
        member -> {
          observe(member);
          for (Difference difference : differences(member)) {
            if (!faultsAllowed && difference.lacking() && difference.change().fault() != null) {
              throw new ForbiddenException("faults are off on this dashboard");
            }
            difference.mendOn(member.instance());
          }
          return true;
        };
    send(null, mend, false).requireAll("the changes that it lacks", false);
  }

  List<Event> events(long after) {
    Answers<List<Event>> fresh =
        read(
            member -> {
              refresh(member);
              return member.instance().events(events.cursor(member.id()));
            });
    events.absorb(fresh.values());
    return events.after(after, this::isChosen);
  }

  /** Makes a change on every member, and throws unless all took it. */
  <T> Map<String, T> change(Change change, Function<Instance, T> request) {
    boolean absenceIsFine = change.kind() == Change.Kind.REMOVES;
    if (desired != null) {
      // What a change undoes is known only from a reading before it.
      statuses();
    }
    Set<Member> takers = ConcurrentHashMap.newKeySet();
    Answers<T> answers =
        send(
            change,
            member -> {
              T value = request.apply(member.instance());
              if (readBack(member)) {
                takers.add(member);
              }
              return value;
            },
            absenceIsFine);
    if (desired != null) {
      List<Member> addressed = answers.each().stream().map(Answer::member).toList();
      desired.asked(change, addressed, takers, chosen == null);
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
      if (renewed != null && desired != null) {
        desired.renewed(id, renewed.get(0).remainingMillis());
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

  private boolean isChosen(String id) {
    return chosen == null || chosen.contains(id);
  }

  private List<Difference> differences(Member member) {
    return desired == null ? List.of() : desired.differences(member);
  }

  private Status inspect(Member member) {
    Status status = refresh(member);
    readBack(member);
    return status;
  }

  /** Reads a member's live changes if they are compared, and says whether it has. */
  private boolean readBack(Member member) {
    if (desired == null) {
      return false;
    }
    try {
      observe(member);
      return true;
    } catch (NotFoundException | UnreachableException e) {
      // It has answered the request itself. An older agent takes changes, but cannot list them.
      return false;
    }
  }

  private void observe(Member member) {
    ActualState now =
        ActualState.of(member.restarts(), System.nanoTime(), member.instance().liveChanges());
    if (desired == null) {
      member.actual(now);
    } else {
      desired.observed(member, now);
    }
  }

  private Status refresh(Member member) {
    Status status = member.instance().status();
    if (member.update(status)) {
      events.restarted(member.id());
    }
    return status;
  }
}
