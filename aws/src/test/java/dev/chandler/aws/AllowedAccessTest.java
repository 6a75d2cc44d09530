package dev.chandler.aws;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.IdentitySpec;
import dev.chandler.api.Wildcards;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedAccessTest {
  private static final String TABLE = "arn:aws:dynamodb:*:1:table/shop-";
  private static final AllowedAccess ALLOWANCE =
      new AllowedAccess(
          List.of(),
          List.of(),
          List.of(
              new AllowedAccess.Permit(
                  List.of("dynamodb:Get*", "dynamodb:Query"), List.of(TABLE + "*")),
              new AllowedAccess.Permit(List.of("sns:Publish"), List.of("*"))),
          List.of());

  @ParameterizedTest
  @CsvSource({
    "dynamodb:GetItem, arn:aws:dynamodb:eu-west-1:1:table/shop-a, true",
    "DynamoDB:get*, arn:aws:dynamodb:*:1:table/shop-*, true",
    "dynamodb:*, arn:aws:dynamodb:*:1:table/shop-a, false",
    "dynamodb:Quer?, arn:aws:dynamodb:*:1:table/shop-a, false",
    "dynamodb:Query, arn:aws:dynamodb:*:1:table/shop*, false",
    "dynamodb:Query, arn:aws:dynamodb:*:1:table/SHOP-a, false",
    "dynamodb:Query, *, false",
    "sns:Publish, *, true"
  })
  void aStatementMayAllowOnlyWhatOnePermitCovers(String action, String resource, boolean allowed) {
    assertThat(ALLOWANCE.excess(statement(IdentitySpec.Effect.Allow, action, resource)).isEmpty())
        .isEqualTo(allowed);
    assertThat(ALLOWANCE.excess(statement(IdentitySpec.Effect.Deny, action, resource))).isEmpty();
  }

  @Test
  void whateverACoveredPatternMatchesIsCoveredToo() {
    var random = new Random(1);
    Function<String, String> text =
        letters ->
            random
                .ints(random.nextInt(5), 0, letters.length())
                .mapToObj(i -> letters.substring(i, i + 1))
                .collect(joining());
    int covered = 0;
    for (int i = 0; i < 20_000; i++) {
      var allowed = text.apply("ab*");
      var asked = text.apply("ab*?");
      var name = asked.replace("*", text.apply("ab")).replace("?", "b");
      assertThat(Wildcards.covers(allowed, name))
          .isEqualTo(name.matches(allowed.replace("*", ".*")));
      if (Wildcards.covers(allowed, asked)) {
        covered++;
        assertThat(name).matches(allowed.replace("*", ".*"));
      }
    }
    assertThat(covered).isGreaterThan(1000);
  }

  private static IdentitySpec.InlineStatement statement(
      IdentitySpec.Effect effect, String action, String resource) {
    return new IdentitySpec.InlineStatement(effect, List.of(action), List.of(resource), List.of());
  }
}
