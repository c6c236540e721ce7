package dev.fusebox.edge;

import dev.fusebox.harness.Build;
import dev.fusebox.harness.Jvm;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The WebFlux, Reactor and gateway of Spring Boot 2.7, whose jars {@code scripts/matrix} fetches.
 */
@EnabledIfSystemProperty(named = "oldest", matches = "true")
class OldestWebFluxIT {
  private static Server start(String server) throws Exception {
    return new OtherVersion(List.of("boot-2.7"), server, Map.of()).start();
  }

  @Nested
  class Annotated extends HandlerSuite {
    @Override
    boolean blocks() {
      return false;
    }

    @Override
    Server start() throws Exception {
      return OldestWebFluxIT.start("WebFluxServer");
    }
  }

  @Nested
  class Functional extends EdgeSuite {
    @Override
    boolean blocks() {
      return false;
    }

    @Override
    Server start() throws Exception {
      return OldestWebFluxIT.start("RouterServer");
    }
  }

  @Nested
  class Pipelines extends PipelinesIT {
    @Override
    Server start() throws Exception {
      return OldestWebFluxIT.start("PipelineServer");
    }
  }

  @Nested
  class Gateway extends ClinicIT {
    @Override
    Jvm gateway() {
      String classPath =
          String.join(
              File.pathSeparator,
              Build.file("tests/edge/oldest-gateway/target/classes").toString(),
              Build.file("tests/edge/target/containers/boot-2.7") + File.separator + "*",
              Build.annotationsJar().toString());
      return Jvm.launching("-cp", classPath, "com.example.gateway.Gateway");
    }
  }
}
