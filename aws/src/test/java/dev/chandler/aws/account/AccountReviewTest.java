package dev.chandler.aws.account;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AccountReviewTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          namespaces          | ''            | {}                          | widens access
          namespaces          | {}            | {"matchLabels": {"a": "b"}} | takes access away
          permissionsBoundary | "a"           | ''                          | widens access
          permissionsBoundary | ''            | "a"                         | takes access away
          adoptable           | ["a"]         | ["a", "b"]                  | widens access
          recipes             | ["a"]         | ["b"]                       | takes access away, widens access
          ephemeral           | ''            | {"ttl": "1h"}               | loses data
          ephemeral           | {"ttl": "2h"} | {"ttl": "1h"}               | loses data
          ephemeral           | {"ttl": "1h"} | ''                          | ''
          tags                | {}            | {"a": "b"}                  | ''
          """)
  void marksWhatNamespacesGainOrLose(String field, String before, String after, String marks) {
    var impacts =
        AccountReview.impactsOf(field, Json.readOrMissing(before), Json.readOrMissing(after));

    assertThat(impacts.stream().map(Impact::mark).collect(joining(", "))).isEqualTo(marks);
  }
}
