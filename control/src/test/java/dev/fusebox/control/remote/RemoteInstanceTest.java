package dev.fusebox.control.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteInstanceTest {
  @ParameterizedTest
  @CsvSource({
    "orders:7070, orders:7070",
    "HTTP://shop_orders_1:7070/, shop_orders_1:7070",
    "https://[::1]:7070/fusebox/, [::1]:7070/fusebox"
  })
  void anAddressIsReadAsPeopleWriteIt(String address, String id) {
    assertThat(RemoteInstance.at(address + "#token=secret", null).id()).isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ftp://a:1",
        "a/b://secret",
        "a:99999",
        "a:secret",
        "u:secret@a:1",
        "a:1/?token=secret",
        "http://:1"
      })
  void aBadAddressIsRefusedAndNotRepeated(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RemoteInstance.at(address, "token"))
        .withMessageContaining("must look like")
        .withMessageNotContaining("secret");
  }

  @Test
  void aLinkWithNoTokenSaysWhereToPutOne() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RemoteInstance.at("http://h:1", null))
        .withMessageContaining("FUSEBOX_TOKEN");
  }
}
