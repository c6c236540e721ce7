package dev.fusebox.control.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortNamesTest {
  private static final List<String> TARGETS =
      List.of(
          "a.Orders#find(long)",
          "a.BackOrders#find(long)",
          "a.Shop$Cart#add()",
          "a.Points#of()",
          "b.Points#of()",
          "b.Points#spend()",
          "Main#run()",
          "a.Main#run()");

  private static String resolve(String typed) {
    return ShortNames.among(TargetPattern.parse(typed), TARGETS).toString();
  }

  @ParameterizedTest
  @CsvSource({
    "Orders#find, a.Orders#find",
    "Orders.find, a.Orders#find",
    "Orders.find(java.lang.Long), Orders#find(Long)",
    "Orders.find(long), a.Orders#find(long)",
    "a.Orders.find, a.Orders#find",
    "Orders#*, a.Orders#*",
    "Orders, a.Orders",
    "Cart#add, a.Shop$Cart#add",
    "Shop.Cart.add, a.Shop$Cart#add",
    "a.Shop.Cart#add, a.Shop$Cart#add",
    "Points#spend, b.Points#spend",
    "Main#run, Main#run",
    "org.omg.CORBA.*, org.omg.CORBA.*",
    "http:Host.internal, http:host.internal"
  })
  void aNameStandsForTheOneClassThatFits(String typed, String full) {
    assertThat(resolve(typed)).isEqualTo(full);
  }

  @Test
  void severalClassesThatFitAreListed() {
    assertThatThrownBy(() -> resolve("Points.of"))
        .hasMessageContainingAll("a.Points#of", "b.Points#of");
  }

  @Test
  void aNameThatIsStillUnresolvedMatchesWhicheverClassFits() {
    TargetPattern pattern = TargetPattern.parse("Orders.find").inAnyPackage();

    assertThat(TARGETS).filteredOn(pattern::matches).containsExactly("a.Orders#find(long)");
    assertThat(List.of("a.Orders", "a.BackOrders"))
        .filteredOn(pattern::mayMatchClass)
        .containsExactly("a.Orders");
  }

  @Test
  void onlyADotAfterAClassMayBeThatOfANestedClass() {
    assertThat(ShortNames.binaryNames("a.B.C.D")).containsExactly("a.B.C.D", "a.B.C$D", "a.B$C$D");
  }
}
