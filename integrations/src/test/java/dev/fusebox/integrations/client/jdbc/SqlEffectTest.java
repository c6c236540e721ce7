package dev.fusebox.integrations.client.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fusebox.core.scope.OutboundRequest.Effect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlEffectTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          reset role                                                 | READ
          select pg_advisory_unlock(7)                               | READ
          select 'insert' /* commit */                               | READ
          delete from locks                                          | WRITE
          {call release_lock(?)}                                     | WRITE
          with d as (delete from t returning n) select * from d      | WRITE
          Insert into t values (1)                                   | CREATE
          with i as (insert into t values (1) returning n) select 1  | CREATE
          update t set n = 1; commit                                 | CREATE
          replace into t values (1)                                  | CREATE
          notify orders                                              | CREATE
                                                                     | CREATE
          """)
  void aStatementCountsAsTheWorstThatItDoes(String sql, Effect effect) {
    assertThat(SqlEffect.of(sql)).isEqualTo(effect);
  }
}
