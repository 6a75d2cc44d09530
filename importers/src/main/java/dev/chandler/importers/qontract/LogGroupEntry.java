package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import java.util.List;

/** A {@code cloudwatch} entry. */
record LogGroupEntry(Move move) {
  private static final int DEFAULT_DAYS = 14;

  void declare() {
    var days = move.values().get("retention_in_days");
    var group =
        move.declareMain("aws_cloudwatch_log_group")
            .set("name", move.id())
            .set("arn", move.arn("logs", "log-group:" + move.id()))
            .set(
                "retention_in_days", days.number().filter(it -> it > 0).orElse(DEFAULT_DAYS), days);
    var domain = move.values().get("es_identifier");
    if (domain.isPresent()) {
      var function = move.id() + "-lambda";
      move.inState("aws_iam_role", function + "-execution-role");
      move.inState("aws_iam_role_policy", function + "-execution-policy");
      List.of(
              "aws_lambda_function",
              "aws_lambda_permission",
              "aws_cloudwatch_log_subscription_filter")
          .forEach(type -> move.inState(type, function));
      move.values().get("filter_pattern").ignore();
      domain.omit(
          "function "
              + function
              + " goes on sending events to the domain, and Chandler does not manage it");
    }
    var object = move.plan("Resource", move.id(), group);
    move.secret()
        .writerOfRecipe(object, "log-group")
        .write("log_group_name", "{{ name }}")
        .write(List.of("aws_region"));
    new OldUser(move).replace(IdentitySpec.Level.Write, List.of(object));
  }
}
