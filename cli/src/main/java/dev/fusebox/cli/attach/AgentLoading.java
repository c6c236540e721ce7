package dev.fusebox.cli.attach;

import dev.fusebox.cli.options.AttachFile;
import dev.fusebox.cli.options.AttachFile.Reply;
import dev.fusebox.cli.options.AttachFile.Request;
import dev.fusebox.cli.options.AttachFile.Result;
import dev.fusebox.control.UnreachableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Loads the jar into a running JVM with a request, and brings back the agent's reply. */
public final class AgentLoading {
  private AgentLoading() {}

  /** Returns a reply that is not a failure, or throws with the cause. */
  public static Reply send(long pid, Path jar, Request request) throws IOException {
    AttachTarget target = new AttachTarget(pid, jar, request.detach() ? "detach" : "attach");
    target.check();
    Path folder = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    AttachFile file =
        new AttachFile(Files.createTempFile(target.seenFromHere(folder), "fusebox", null));
    try {
      file.write(request);
      Optional<String> owner = target.otherOwner();
      if (owner.isPresent()) {
        Files.setOwner(
            file.path(),
            folder
                .getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName(owner.get()));
      }
      Path seenThere = folder.resolve(file.path().getFileName());
      try {
        LocalJvm.loadAgent(pid, jar, jar + "\n" + AttachFile.MARK + seenThere);
      } catch (IOException e) {
        throw target.explain(e);
      }
      Reply reply = file.readReply().orElseThrow(() -> noReply(pid));
      if (reply.result() == Result.FAILED) {
        throw new IllegalArgumentException(
            "process " + pid + " runs as before: " + String.join("\n", reply.messages()));
      }
      return reply;
    } finally {
      Files.deleteIfExists(file.path());
    }
  }

  private static UnreachableException noReply(long pid) {
    return new UnreachableException(
        "the agent did not start in process "
            + pid
            + ", which must run Java 17 or later.\nIts standard error has the cause.");
  }
}
