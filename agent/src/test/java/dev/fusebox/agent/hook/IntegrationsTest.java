package dev.fusebox.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.integrations.hook.HookSet;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntegrationsTest {
  private static final ClassLoader TESTS = IntegrationsTest.class.getClassLoader();

  /** Defines every class outside the JDK itself, and so sees each one that is needed. */
  private static final class Recorder extends ClassLoader {
    final List<String> loaded = new ArrayList<>();

    Recorder() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      loaded.add(name);
      try (InputStream in = TESTS.getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  @Test
  void declaringHooksLoadsNoLibraryAndNoHandlers() throws Exception {
    Recorder recorder = new Recorder();
    recorder.loadClass(Integrations.class.getName()).getMethod("hookSets").invoke(null);

    assertThat(recorder.loaded)
        .anyMatch(name -> name.endsWith(".OkHttpHooks"))
        .allMatch(name -> name.matches("dev\\.fusebox\\..*(\\.Integrations|\\.Hook(Set)?|Hooks)"));
  }

  @Test
  void everySetNamesHandlersThatExist() {
    for (HookSet set : Integrations.hookSets()) {
      if (!set.hooks().isEmpty()) {
        String file = set.handlers().replace('.', '/') + ".class";
        assertThat(TESTS.getResource(file)).as(set.handlers()).isNotNull();
      }
    }
  }
}
