package dev.fusebox.cli.live;

import dev.fusebox.control.Instance;
import dev.fusebox.control.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "settings", description = "Show effective settings, and where each came from.")
public final class SettingsCommand extends ReadCommand {
  @Parameters(arity = "0..1", paramLabel = "TARGET", description = "A pattern; all if left out.")
  private String target = "*";

  @Option(names = "--export", description = "Print the lasting settings as a config file instead.")
  private boolean export;

  @Override
  void show(Instance instance) {
    if (export) {
      String yaml = instance.exportSettings();
      printer.print(Map.of("yaml", yaml), () -> yaml.lines().forEach(printer::line));
      return;
    }
    List<Setting> settings = instance.settings(target);
    printer.print(
        settings,
        () ->
            printer.table(
                List.of("TARGET", "SETTING", "VALUE", "FROM", "LEFT"),
                settings.stream().map(SettingsCommand::cells).toList()));
    if (settings.isEmpty() && instance.targets(target).isEmpty()) {
      printer.warn(UnmatchedPattern.warning(target, instance));
    }
  }

  private static List<String> cells(Setting setting) {
    return List.of(
        setting.target(),
        setting.key(),
        setting.value(),
        setting.source().name().toLowerCase(Locale.ROOT),
        LeaseOptions.left(setting.remainingMillis()));
  }
}
