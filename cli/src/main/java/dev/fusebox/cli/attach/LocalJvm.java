package dev.fusebox.cli.attach;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import com.sun.tools.attach.VirtualMachineDescriptor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The JDK's attach mechanism. A runtime without compilers may lack it. */
public final class LocalJvm {
  private LocalJvm() {}

  static boolean canAttach() {
    return ModuleLayer.boot().findModule("jdk.attach").isPresent();
  }

  /** The main class or jar of each other JVM that this user can see, by pid. */
  public static Map<Long, String> list() {
    return canAttach() ? Mechanism.list() : Map.of();
  }

  static void loadAgent(long pid, Path jar, String argument) throws IOException {
    Mechanism.loadAgent(pid, jar, argument);
  }

  /** Apart, so that the outer class loads without the module. */
  private static final class Mechanism {
    static Map<Long, String> list() {
      Map<Long, String> names = new HashMap<>();
      for (VirtualMachineDescriptor jvm : VirtualMachine.list()) {
        // The rest is the application's arguments, which may hold secrets.
        names.put(Long.parseLong(jvm.id()), jvm.displayName().split(" ", 2)[0]);
      }
      names.remove(ProcessHandle.current().pid());
      return names;
    }

    static void loadAgent(long pid, Path jar, String argument) throws IOException {
      try {
        VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
        try {
          jvm.loadAgent(jar.toString(), argument);
        } finally {
          jvm.detach();
        }
      } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
