package dev.fusebox.control;

import dev.fusebox.control.text.TargetPattern;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that can be read from a running agent or changed in it. The agent itself, an agent
 * over HTTP and a fleet of agents implement it; the page, the commands, the drills and the JUnit
 * extension use it.
 *
 * <p>Where a method is named, {@code Orders#find} and {@code Orders.find} stand for its full name
 * if only one class fits.
 *
 * <p>Implementations are thread-safe, and a read changes nothing that another reader sees. A change
 * is in force when its method returns. Any method may throw {@link IllegalArgumentException} (a bad
 * request, with a message for users), {@link NotFoundException}, {@link ForbiddenException} or
 * {@link UnreachableException}; a change to a fleet may throw {@link PartialChangeException}.
 */
public interface Instance extends Figures {
  /**
   * A lease that is over at once. Sending a leased change again with it ends that change, and
   * uncovers what somebody has set without a lease.
   */
  Duration ENDING_LEASE = Duration.ofNanos(1);

  /** Who this is, and what is wrong with it. */
  Status status();

  /** Every target, called or not. An open page asks each second, so this must be cheap. */
  List<TargetStats> targets();

  @Override
  default List<TargetStats> targets(String pattern) {
    TargetPattern wanted = TargetPattern.parse(pattern);
    return targets().stream().filter(target -> wanted.matches(target.signature())).toList();
  }

  /**
   * One target's completed steps that began after the given time; 0 for all that are kept.
   *
   * @throws NotFoundException if no target has this exact name
   */
  History history(String target, long after);

  /** The testers, oldest first: whoever sends the header of a held fault or of a lease. */
  List<TesterStats> testers();

  /**
   * The figures of one tester's calls and guards. Its calls are in the instance's figures too. Each
   * read throws {@link NotFoundException} if there is no such tester.
   */
  Figures seenBy(TesterHeader tester);

  /** Starts, renews or ends a tester that needs no fault. */
  void keepTester(TesterLease lease);

  /**
   * Starts to record the dependency calls of a tester's requests, in place of its earlier trace.
   *
   * @throws ForbiddenException if faults are off
   */
  void startTrace(TraceOrder order);

  /**
   * What a tester's trace has recorded so far.
   *
   * @throws NotFoundException if there is no such tester, or it has no trace
   */
  TraceReport trace(TesterHeader tester);

  /** The faults in force, oldest first. */
  List<Fault> faults();

  /** The faults that ended in the last 10 minutes, at most 200, with their final hit counts. */
  List<Fault> endedFaults();

  /**
   * Puts a fault in force, weaving its methods first if need be.
   *
   * @throws ForbiddenException if faults are off
   */
  Fault addFault(FaultSpec spec);

  /**
   * Starts a fault's lease again from now.
   *
   * @param lease the new lease, or null for the fault's own
   * @throws NotFoundException if the fault has ended
   */
  Fault renewFault(String id, @Nullable Duration lease);

  /**
   * Ends one fault.
   *
   * @throws NotFoundException if it has ended already
   */
  void removeFault(String id);

  /** Ends every fault and raises {@link Status#stopAlls}, which ends running drills too. */
  void stopAll();

  /** All that is not as deployed: faults, forced breakers, switches, shedding and live settings. */
  default List<LiveChange> liveChanges() {
    return LiveChange.among(faults(), targets(), switches(), liveSettings());
  }

  /** The kinds of guard that settings can name, in the order in which a call meets them. */
  List<GuardDescription> guards();

  /** The effective value of every attribute, defaults included, of each matching target. */
  List<Setting> settings(String pattern);

  /** The live changes in force, each under the pattern that it was set for. */
  List<Setting> liveSettings();

  /** Changes settings, all or none. Setting the same values again renews their lease. */
  void set(SettingsChange change);

  /**
   * Undoes live changes that were made under this very pattern: the one in force for each given
   * key, or all of them if no key is given.
   */
  default void unset(String pattern, List<String> keys) {
    unset(pattern, keys, Setting.Layer.usualFor(keys));
  }

  /** As {@link #unset(String, List)}, for a chosen layer. */
  void unset(String pattern, List<String> keys, Setting.Layer layer);

  /**
   * The config file's settings and the lasting live changes, as one config file. Its comments list
   * what else is in force.
   */
  String exportSettings();

  /** The feature switches and the shedding in force. */
  Switches switches();

  /** Turns a feature off or on. */
  void switchFeature(FeatureChange change);

  /** Starts, replaces or ends shedding. */
  void shed(ShedChange change);

  /**
   * Forces or resets the breakers of the matching targets.
   *
   * @throws NotFoundException if none has a breaker
   */
  void changeBreaker(BreakerChange change);

  /** Returns every guard to its starting state. Counters, settings and faults stay. */
  void resetGuards();

  /** The names, as targets, of up to 200 loaded methods that match a pattern or contain a word. */
  List<String> methods(String pattern);
}
