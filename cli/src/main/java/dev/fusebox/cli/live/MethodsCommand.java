package dev.fusebox.cli.live;

import dev.fusebox.control.Instance;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "methods", description = "Search the loaded methods, to observe or break one.")
public final class MethodsCommand extends ReadCommand {
  @Parameters(paramLabel = "PATTERN", description = "A word, or a pattern such as '*Orders#*'.")
  private String pattern = "";

  @Override
  void show(Instance instance) {
    List<String> methods = instance.methods(pattern);
    printer.print(methods, () -> methods.forEach(printer::line));
    if (methods.isEmpty()) {
      printer.warn("no method of a loaded class matches " + pattern);
    }
  }
}
