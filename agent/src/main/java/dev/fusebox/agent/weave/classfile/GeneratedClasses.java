package dev.fusebox.agent.weave.classfile;

import java.util.List;

/** Knows the classes of proxy and mock libraries by their names. */
public final class GeneratedClasses {
  private static final List<String> PROXY_MARKS =
      List.of("CGLIB$$", "$$EnhancerBy", "$ByteBuddy$", "$HibernateProxy", "_$$_");
  private static final List<String> PROXY_ENDINGS =
      List.of("_Subclass", "_ClientProxy", "$Intercepted");

  /** Those of Mockito, EasyMock, Spock and MockK. */
  private static final List<String> MOCK_MARKS =
      List.of("$MockitoMock$", "$$$EasyMock$", "$SpockMock$", "$Subclass");

  private GeneratedClasses() {}

  public static boolean isProxy(ClassScan scan) {
    return scan.supertypes().contains("java/lang/reflect/Proxy") || isNamedAsProxy(scan.name());
  }

  /** Whether a class's name shows that a proxy library generated it. */
  public static boolean isNamedAsProxy(String name) {
    boolean proxy = hasMark(name, PROXY_MARKS);
    for (String ending : PROXY_ENDINGS) {
      proxy |= name.endsWith(ending);
    }
    return proxy;
  }

  /** Whether a mock library generated a class. Such a class is not the code, and is never woven. */
  public static boolean isMock(ClassScan scan, Hierarchy hierarchy) {
    // Somebody may have written a nested class named Subclass, but then it has a file.
    return hasMark(scan.name(), MOCK_MARKS) && !hierarchy.hasFile(scan.name());
  }

  private static boolean hasMark(String name, List<String> marks) {
    for (String mark : marks) {
      if (name.contains(mark)) {
        return true;
      }
    }
    return false;
  }
}
