package dev.fusebox.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  private final Properties properties = new Properties();
  private final Map<String, String> environment = new HashMap<>();
  @TempDir Path directory;

  private Options read(String argument) {
    return Options.read(new OptionSources(argument, properties, environment), directory);
  }

  @Test
  void byDefaultItListensOnLoopbackAndAllowsFaults() {
    Path home = Path.of(System.getProperty("user.home"), ".fusebox");
    assertThat(read(""))
        .isEqualTo(
            new Options(Options.USUAL_PORT, null, null, null, null, null, true, true, true, home));
  }

  @Test
  void theArgumentBeatsAPropertyWhichBeatsTheEnvironment() {
    environment.put("FUSEBOX_PORT", "3");
    assertThat(read("").port()).isEqualTo(3);
    properties.put("fusebox.port", "2");
    assertThat(read("").port()).isEqualTo(2);
    assertThat(read("port=1").port()).isEqualTo(1);
  }

  @Test
  void letterCaseSpacesAndATrailingCommaDoNotMatter() {
    assertThat(read(" PORT = Off , Read-Token = r, faults=OFF,"))
        .isEqualTo(read("port=off,readToken=r,faults=off"));
  }

  @Test
  void faultsAreOffBeyondLoopbackUnlessAskedFor() {
    assertThat(read("host=0.0.0.0").faults()).isFalse();
    assertThat(read("host=0.0.0.0,faults=on").faults()).isTrue();
    assertThat(read("host=127.0.0.1").faults()).isTrue();
  }

  @Test
  void aRedisUrlKeepsItsCommasAndEqualsSigns() {
    Options options = read("redis=redis://a:1,b:2/0?master=m,port=0");
    assertThat(options.redis()).isEqualTo("redis://a:1,b:2/0?master=m");
    assertThat(options.port()).isZero();
  }

  @Test
  void aTokenFileMayHaveAByteOrderMarkAndALineEnd() throws IOException {
    Files.writeString(directory.resolve("token"), "\uFEFFsecret\r\n\r\n");
    environment.put("FUSEBOX_TOKEN_FILE", "token");
    assertThat(read("").token()).isEqualTo("secret");
    assertThat(read("token=typed").token()).isEqualTo("typed");
  }

  @Test
  void anEmptyTokenFileIsRefused() throws IOException {
    Files.writeString(directory.resolve("token"), "\n");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read("tokenFile=token"))
        .withMessageContaining("option tokenFile");
  }

  @Test
  void emptyVariablesAndKubernetesServiceLinksCountAsUnset() {
    environment.put("FUSEBOX_TOKEN", "");
    environment.put("FUSEBOX_PORT", "tcp://127.0.0.1:7070");
    assertThat(read("").token()).isNull();
    assertThat(read("").port()).isEqualTo(Options.USUAL_PORT);
  }

  @Test
  void aMistakeInTheEnvironmentNamesTheVariable() {
    environment.put("FUSEBOX_FAULTS", "maybe");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(""))
        .withMessage("environment variable FUSEBOX_FAULTS: 'maybe' is neither on nor off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          prot=1 | did you mean 'port'?
          port=70000 | '70000' is not a port
          port=-1 | '-1' is not a port
          port= | option port: it has no value
          port=1,PORT=2 | given twice
          7070 | the first option is not NAME=VALUE
          token=a,hunter2 | the option after token is not NAME=VALUE
          token=hunter2 x | no spaces
          token=hunter2,readToken=hunter2 | must differ from token
          token=hunter2,tokenFile=x | either token or tokenFile
          tokenFile=missing | cannot read
          """)
  void aMistakeIsNamedAndNoSecretIsRepeated(String argument, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(argument))
        .withMessageContaining(message)
        .withMessageNotContaining("hunter2");
  }
}
