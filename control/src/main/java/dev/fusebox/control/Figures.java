package dev.fusebox.control;

import java.util.List;

/** What has been counted: of everybody's calls, or {@linkplain Instance#seenBy of one tester's}. */
public interface Figures {
  /** The targets that match a pattern. A drill asks ten times a second. */
  List<TargetStats> targets(String pattern);

  /** The latency histograms of each target that matches the pattern; {@code *} for all. */
  List<Histograms> histograms(String pattern);

  /** The events kept whose sequence number is above the given one, oldest first; 0 for all. */
  List<Event> events(long after);
}
