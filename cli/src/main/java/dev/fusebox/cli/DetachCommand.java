package dev.fusebox.cli;

import dev.fusebox.cli.attach.AgentLoading;
import dev.fusebox.cli.options.AttachFile.Reply;
import dev.fusebox.cli.options.AttachFile.Request;
import dev.fusebox.cli.options.AttachFile.Result;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.HomeChoice;
import dev.fusebox.cli.shared.Printer;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "detach", description = "Take the agent out of a JVM: every guard and fault ends.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DetachCommand implements Callable<Integer> {
  @ParentCommand private Main main;

  @Parameters(paramLabel = "PID", description = "See 'fusebox ps'.")
  private long pid;

  /** Not needed, but accepted as by every other command. */
  @Mixin HomeChoice home = new HomeChoice();

  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() throws IOException {
    Reply reply = AgentLoading.send(pid, main.jar(), new Request(true, "", "", ""));
    printer.print(
        reply,
        () ->
            printer.line(
                reply.result() == Result.DETACHED
                    ? "Detached from process " + pid + "."
                    : "Process " + pid + " has no agent, so nothing has changed."));
    return ExitStatus.DONE;
  }
}
