package dev.fusebox.control.remote;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstanceFileTest {
  private final InstanceFile own =
      new InstanceFile(ProcessHandle.current().pid(), "http://127.0.0.1:7070", "a+b/c d");
  @TempDir Path home;

  @Test
  void onlyItsOwnerCanReadIt() throws IOException {
    own.write(home);
    assertThat(InstanceFile.list(home)).containsExactly(own);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
        .isEqualTo("rw-------");
    assertThat(own.toString()).doesNotContain(own.token());
    InstanceFile.delete(home, own.pid());
    assertThat(InstanceFile.list(home)).isEmpty();
  }

  @Test
  void aFileWhosePidNowBelongsToAnotherProcessIsPassedOver() throws IOException {
    own.write(home);
    Files.writeString(
        file(), Files.readString(file()).replaceFirst("(StartedAt\":)\\d+", "$11000"));
    assertThat(InstanceFile.list(home)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "{\"pid\": 0}",
        "{\"pid\": 1, \"url\": \"http://127.0.0.1:1\", \"token\": \"t\"}"
      })
  void aDamagedFileHidesNoOtherAgent(String content) throws IOException {
    own.write(home);
    Files.writeString(home.resolve("instances/1.json"), content);
    assertThat(InstanceFile.list(home)).containsExactly(own);
  }

  @Test
  void aLinkCarriesAnyToken() {
    assertThat(RemoteInstance.at(own.link(), null).link()).isEqualTo(own.link());
    assertThat(RemoteInstance.at("127.0.0.1:7070/#token=a+b/c%20d", "other").link())
        .isEqualTo(own.link());
    assertThat(RemoteInstance.at("127.0.0.1:7070", own.token()).link()).isEqualTo(own.link());
  }

  private Path file() {
    return home.resolve("instances").resolve(own.pid() + ".json");
  }
}
