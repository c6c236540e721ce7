package dev.fusebox.lab.audit.judge;

import dev.fusebox.control.TracedCall;
import dev.fusebox.lab.audit.result.FindingKind;

/**
 * What a rule saw in one run. It becomes a finding if another run shows it too.
 *
 * @param call the call that the finding is about
 * @param seen what happened, as the end of a sentence
 */
public record Symptom(FindingKind kind, TracedCall call, String seen) {
  /** The same for the symptoms that make one finding of a request. */
  public String key() {
    return key(kind, call.target());
  }

  public static String key(FindingKind kind, String dependency) {
    return kind.id() + " " + dependency;
  }

  /** Whether it would be no bug if the request did not wait for the call. */
  public boolean needsAwaitedCall() {
    return isAboutWrites() || kind == FindingKind.WORK_OUTLIVES;
  }

  /** Whether later work of the request, such as an undoing in the background, could clear it. */
  public boolean isAboutWrites() {
    return kind == FindingKind.REPEATED_WRITE
        || kind == FindingKind.LOST_WRITE
        || kind == FindingKind.PARTIAL_WRITE;
  }
}
