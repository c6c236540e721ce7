package dev.fusebox.lab.load;

import java.util.List;

/**
 * Picks among weighted requests by smooth weighted round-robin: each gets exactly its share, spread
 * as evenly as the weights allow, and two runs send the same sequence.
 */
final class Mix {
  private final List<LoadRequest> requests;
  private final long[] credit;
  private final long totalWeight;

  Mix(List<LoadRequest> requests) {
    this.requests = requests;
    this.credit = new long[requests.size()];
    this.totalWeight = requests.stream().mapToLong(LoadRequest::weight).sum();
  }

  /** The position of the next request in the list. */
  int next() {
    int best = 0;
    for (int i = 0; i < credit.length; i++) {
      credit[i] += requests.get(i).weight();
      if (credit[i] > credit[best]) {
        best = i;
      }
    }
    credit[best] -= totalWeight;
    return best;
  }
}
