package dev.fusebox.agent;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.fusebox.core.AgentThread;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The boundaries inside the agent, and the manners of a guest in someone else's JVM. */
class ArchitectureTest {
  private static final String JDK = "java..";
  private static final String NULLNESS = "org.jspecify..";

  /** Each of these packages, with all beneath it, may use only those before it. */
  private static final List<String> LAYERS =
      List.of(
          "core.bridge",
          "core.time",
          "core.reflect",
          "core.scope",
          "core.request",
          "core.context",
          "core.metrics",
          "core.tester",
          "core.fault",
          "core.target",
          "core.invoke",
          "core.call",
          "core.kind",
          "core.guard",
          "core.settings",
          "core.site",
          "core.gate",
          "integrations.hook",
          "integrations.concurrent",
          "integrations.client",
          "integrations.edge",
          "integrations.streams",
          "integrations.reactor",
          "integrations.rxjava",
          "integrations.mutiny",
          "integrations.kotlin",
          "integrations.foreign",
          "integrations.monitoring",
          "integrations.spy",
          "integrations.redis",
          "cli",
          "agent.weave",
          "agent.hook",
          "agent.engine",
          "agent.start",
          "agent.boot",
          "agent.pack");

  private static JavaClasses agent;

  @BeforeAll
  static void read() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    agent =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                "dev.fusebox.core",
                "dev.fusebox.integrations",
                "dev.fusebox.cli",
                "dev.fusebox.agent");
  }

  private static String own(String name) {
    return "dev.fusebox." + name + "..";
  }

  private static void mayUseOnly(String user, String... used) {
    classes()
        .that()
        .resideInAPackage(user)
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(user, JDK, NULLNESS).or(resideInAnyPackage(used)))
        .check(agent);
  }

  private static void isUsedOnlyBy(String used, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(users)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(used)
        .check(agent);
  }

  @Test
  void whatApplicationsCanSeeUsesOnlyTheJdk() {
    mayUseOnly(own("agent.boot"));
    mayUseOnly(own("core.bridge"));
  }

  @Test
  void thePrivateClassesDoNotReachBackToBoot() {
    isUsedOnlyBy(own("agent.boot"), own("agent.boot"), own("agent.pack"));
    isUsedOnlyBy(own("agent.pack"), own("agent.pack"));
  }

  @Test
  void theCoreKnowsNothingOfWeavingHttpOrJson() {
    mayUseOnly(
        own("core"),
        "dev.fusebox",
        "dev.fusebox.control",
        own("control.text"),
        own("control.yaml"),
        "org.HdrHistogram");
    noClasses()
        .that()
        .resideInAPackage(own("core"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.net.http..")
        .check(agent);
  }

  @Test
  void eachLibraryStaysInItsPackage() {
    isUsedOnlyBy(
        "org.objectweb.asm..",
        own("agent.weave"),
        own("agent.hook"),
        own("integrations.hook"),
        own("agent.pack"));
    isUsedOnlyBy("picocli..", own("cli"));
    isUsedOnlyBy("com.sun.tools.attach..", own("cli"));
    isUsedOnlyBy("redis.clients..", own("integrations.redis"), own("integrations.client.jedis"));
    isUsedOnlyBy("dev.fusebox.dashboard..", own("agent.start"), own("cli"));
  }

  @Test
  void eachLayerUsesOnlyThoseBeforeIt() {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      isUsedOnlyBy(
          own(LAYERS.get(layer)),
          LAYERS.stream().skip(layer).map(ArchitectureTest::own).toArray(String[]::new));
    }
  }

  @Test
  void everyPackageIsInALayer() {
    classes()
        .that()
        .resideOutsideOfPackages("dev.fusebox.core", "dev.fusebox.agent")
        .should()
        .resideInAnyPackage(LAYERS.stream().map(ArchitectureTest::own).toArray(String[]::new))
        .check(agent);
  }

  @Test
  void guardsFormNoCycle() {
    slices().matching("dev.fusebox.core.guard.(*)..").should().beFreeOfCycles().check(agent);
  }

  @Test
  void itLeavesLoggingJmxAndSystemPropertiesToTheApplication() {
    noClasses()
        .that()
        // The command line has its JVM to itself.
        .resideOutsideOfPackage("dev.fusebox.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.util.logging..", "java.lang.management..", "javax.management..")
        .orShould()
        .callMethod(System.class, "getLogger", String.class)
        .orShould()
        .callMethod(System.class, "setProperty", String.class, String.class)
        .check(agent);
  }

  @Test
  void itsThreadsAreNamedDaemons() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(AgentThread.class)
        .and()
        .resideOutsideOfPackage(own("cli"))
        .should()
        .callConstructor(Thread.class, Runnable.class)
        .orShould()
        .callConstructor(Thread.class, Runnable.class, String.class)
        .check(agent);
  }
}
