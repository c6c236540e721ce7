package dev.fusebox.cli;

import dev.fusebox.cli.attach.AgentLoading;
import dev.fusebox.cli.options.AttachFile.Reply;
import dev.fusebox.cli.options.AttachFile.Request;
import dev.fusebox.cli.options.AttachFile.Result;
import dev.fusebox.cli.shared.ExitStatus;
import dev.fusebox.cli.shared.HomeChoice;
import dev.fusebox.cli.shared.Printer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(name = "attach", description = "Load the agent into a running JVM.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AttachCommand implements Callable<Integer> {
  @ParentCommand private Main main;

  @Parameters(index = "0", paramLabel = "PID", description = "See 'fusebox ps --all'.")
  private long pid;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY=VALUE",
      description = "The agent's options, such as port=7070,config=fusebox.yaml.")
  private List<String> options = new ArrayList<>();

  @Mixin private HomeChoice home = new HomeChoice();
  @Mixin private Printer printer = new Printer();

  @Override
  public Integer call() throws IOException {
    Request request =
        new Request(
            false,
            String.join(",", options),
            Path.of("").toAbsolutePath().toString(),
            home.isChosen() ? home.path().toString() : "");
    Reply reply = AgentLoading.send(pid, main.jar(), request);
    printer.print(
        reply,
        () -> {
          printer.line(
              reply.result() == Result.ATTACHED
                  ? "Attached to process " + pid + "."
                  : "Process " + pid + " already has the agent, so nothing has changed.");
          if (reply.link() != null) {
            printer.line("Dashboard: " + reply.link());
          }
          reply.messages().forEach(message -> printer.line("Problem: " + message));
        });
    return ExitStatus.DONE;
  }
}
