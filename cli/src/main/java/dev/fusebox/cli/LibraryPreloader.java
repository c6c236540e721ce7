package dev.fusebox.cli;

import dev.fusebox.cli.attach.LocalJvm;
import dev.fusebox.cli.live.ChangeCommand;
import dev.fusebox.cli.live.FaultCommand;
import dev.fusebox.cli.live.ReadCommand;
import dev.fusebox.cli.live.StatusCommand;
import dev.fusebox.control.Fault;
import dev.fusebox.control.Json;
import dev.fusebox.control.Status;
import dev.fusebox.control.Switches;
import dev.fusebox.control.TargetStats;
import dev.fusebox.control.yaml.YamlNode;

/**
 * Loads the libraries that a command will need, on another core, while picocli reads its arguments.
 * Most of a command's time is class loading.
 */
final class LibraryPreloader implements Runnable {
  private final Class<?> command;

  private LibraryPreloader(Class<?> command) {
    this.command = command;
  }

  static void begin(Class<?> command) {
    if (Runtime.getRuntime().availableProcessors() > 1) {
      Thread thread = new Thread(new LibraryPreloader(command), "fusebox-head-start");
      thread.setDaemon(true);
      thread.start();
    }
  }

  @Override
  public void run() {
    if (command == PlanCommand.class) {
      YamlNode.parse("key: [value]", "");
    } else if (command == PsCommand.class) {
      LocalJvm.list();
    } else if (command == StatusCommand.class) {
      prepareToRead(Status.class, TargetStats.class, Fault.class, Switches.class);
    } else if (command == FaultCommand.class) {
      prepareToRead(Fault.class);
    } else if (ReadCommand.class.isAssignableFrom(command)
        || ChangeCommand.class.isAssignableFrom(command)
        || command == DrillCommand.class) {
      prepareToRead(Status.class);
    }
  }

  /** The mapper keeps the deserializer that it makes for a reader. */
  private static void prepareToRead(Class<?>... types) {
    for (Class<?> type : types) {
      Json.mapper().readerFor(type);
    }
  }
}
