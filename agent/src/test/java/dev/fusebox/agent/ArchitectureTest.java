package dev.fusebox.agent;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fusebox.agent.time.AgentThread;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The boundaries inside the agent, and the manners of a guest in someone else's JVM. */
class ArchitectureTest {
  private static final String JDK = "java..";
  private static final String NULLNESS = "org.jspecify..";

  private static JavaClasses agent;

  @BeforeAll
  static void read() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    agent =
        new ClassFileImporter()
            .importUrl(Log.class.getProtectionDomain().getCodeSource().getLocation());
  }

  private static String own(String name) {
    return "dev.fusebox.agent." + name + "..";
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
    mayUseOnly(own("boot"));
    mayUseOnly(own("bridge"));
  }

  @Test
  void thePrivateClassesDoNotReachBackToBoot() {
    isUsedOnlyBy(own("boot"), own("boot"), own("pack"));
    isUsedOnlyBy(own("pack"), own("pack"));
  }

  @Test
  void guardsAndMetricsKnowNothingOfWeavingHttpOrJson() {
    noClasses()
        .that()
        .resideInAnyPackage(
            own("guard"), own("pipeline"), own("metrics"), own("fault"), own("target"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "net.bytebuddy..",
            "java.net.http..",
            "com.fasterxml..",
            "dev.fusebox.dashboard..",
            own("client"),
            own("edge"))
        .check(agent);
  }

  @Test
  void eachLibraryStaysInItsPackage() {
    isUsedOnlyBy("net.bytebuddy..", own("weave"), own("hook"), own("pack"));
    isUsedOnlyBy("picocli..", own("cli"));
    isUsedOnlyBy("com.sun.tools.attach..", own("cli"));
    isUsedOnlyBy("redis.clients..", own("redis"), own("client.jedis"));
    isUsedOnlyBy("dev.fusebox.dashboard..", own("start"), own("cli"));
    isUsedOnlyBy(own("cli"), own("cli"));
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.fusebox.agent.(*)..").should().beFreeOfCycles().check(agent);
  }

  @Test
  void itLeavesLoggingJmxAndSystemPropertiesToTheApplication() {
    noClasses()
        .that()
        // The command line has its JVM to itself.
        .resideOutsideOfPackage("dev.fusebox.agent.cli..")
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
  void itAvoidsThePartsOfByteBuddyThatUseUnsafe() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching("net\\.bytebuddy\\..*(AgentBuilder|ClassInjector).*")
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
