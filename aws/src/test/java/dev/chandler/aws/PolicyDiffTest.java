package dev.chandler.aws;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Impact;
import dev.chandler.core.Review.Line;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyDiffTest {
  private static List<Line> diff(String before, String after) {
    return new PolicyDiff(policy(before), policy(after), _ -> false).lines();
  }

  /** Statements in YAML's flow style, in which no word needs quotes. */
  static PolicyDocument policy(String statements) {
    return PolicyDocument.of(json("{Statement: [" + statements + "]}"));
  }

  static String json(String flow) {
    return flow.replaceAll(
        "(?<![^\\s{\\[,])(?!true\\b|false\\b|null\\b|-?\\d+[,}\\]])([^\\s{}\\[\\],]*[^\\s{}\\[\\],:])",
        "\"$1\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                   | {Effect: Allow, Action: a:B}          | widens access
          {Effect: Allow, Action: a:B}         | ''                                    | takes access away
          ''                                   | {Effect: Deny, Action: a:B}           | takes access away
          {Effect: Deny, Action: a:B}          | ''                                    | widens access
          {Effect: Deny, Action: a:B}          | {Effect: Allow, Action: a:B}          | widens access
          {Effect: Allow, Action: a:B}         | {Effect: Allow, Action: a:*}          | widens access
          {Effect: Allow, Action: a:B}         | {Effect: Allow, Action: a:C}          | takes access away, widens access
          {Effect: Deny, Action: a:*}          | {Effect: Deny, Action: a:B}           | widens access
          {Effect: Allow, NotAction: [a:B, a:C]} | {Effect: Allow, NotAction: a:B}     | widens access
          {Effect: Allow, Action: a:B}         | {Effect: Allow, NotAction: a:B}       | takes access away, widens access
          {Effect: Allow, Action: [a:B, a:C]}  | {Effect: Allow, Action: a:B}, {Effect: Allow, Action: a:C} | ''
          {Effect: Allow, Action: a:*}         | {Effect: Allow, Action: a:*}, {Effect: Allow, Action: a:C} | ''
          ''                                   | {Effect: Allow, Action: sts:GetCallerIdentity}             | ''
          {Effect: Allow, Action: a:B, Principal: {AWS: x}} | {Effect: Allow, Action: a:B, Principal: *}    | widens access
          {Effect: Allow, Action: a:B, Condition: {Bool: {k: true}}} | {Effect: Allow, Action: a:B}         | widens access
          {Effect: Deny, Action: a:B, Condition: {Bool: {k: true}}}  | {Effect: Deny, Action: a:B}          | takes access away
          {Effect: Allow, Action: a:B, Condition: {StringEquals: {k: ab}}} | {Effect: Allow, Action: a:B, Condition: {StringLike: {k: a*}}} | widens access
          {Effect: Allow, Action: a:B, Condition: {StringEquals: {k: a}}}  | {Effect: Allow, Action: a:B, Condition: {StringEqualsIfExists: {k: a}}} | takes access away, widens access
          {Effect: Allow, Action: a:B, Condition: {IpAddress: {k: a}}}     | {Effect: Allow, Action: a:B, Condition: {IpAddress: {k: [a, b]}}} | widens access
          {Effect: Deny, Action: a:B, Condition: {ArnNotEquals: {k: a}}}   | {Effect: Deny, Action: a:B, Condition: {ArnNotEquals: {k: [a, b]}}} | widens access
          """)
  void marksWhatTheOtherPolicyDoesNotAlreadyDo(String before, String after, String marks) {
    var impacts = Impact.union(diff(before, after).stream().map(Line::impacts));

    assertThat(impacts.stream().map(Impact::mark).collect(joining(", "))).isEqualTo(marks);
  }

  @Test
  void orderAndSpellingAreNoChange() {
    assertThat(
            diff(
                "{Effect: Allow, Action: [a:B, a:C], Resource: r}, {Effect: Deny, Action: a:D, Principal: *}",
                "{Sid: x, Principal: {AWS: [*]}, Effect: Deny, Action: [a:d]}, {Effect: Allow, Action: [a:C, a:B], Resource: [r]}"))
        .extracting(Line::text)
        .containsExactly("the same statements, written differently");
  }

  @Test
  void showsEachStatementThatChangesAndCountsTheRest() {
    var kept = "{Effect: Allow, Action: k:K, Resource: k}, ";

    assertThat(
            diff(
                kept + "{Effect: Allow, Action: s3:Get, Resource: b}",
                kept
                    + "{Effect: Deny, Action: q:*, Principal: *, Condition: {Bool: {tls: false}}},"
                    + "{Effect: Allow, Action: [s3:Get, s3:Put], Resource: b}"))
        .extracting(it -> it.sign().symbol() + "|" + it.text())
        .containsExactly(
            "~|statement",
            "|  Allow s3:Get",
            "+|  Allow s3:Put",
            "|  on b",
            "+|Deny q:*",
            "+|  to anyone",
            "+|  if tls Bool false",
            "|1 other statement stays");
  }

  @Test
  void whatIsNoStatementIsStillShown() {
    assertThat(diff("", "7, null, {Effect: [], Condition: 1}")).isNotEmpty();
  }
}
