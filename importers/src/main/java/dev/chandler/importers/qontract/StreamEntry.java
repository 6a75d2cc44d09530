package dev.chandler.importers.qontract;

import dev.chandler.api.IdentitySpec;
import java.util.List;

/** A {@code kinesis} entry. */
record StreamEntry(Move move) {
  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: encryption_type kms_key_id shard_level_metrics[]
          integer: shard_count retention_period
          """);

  void declare() {
    var values = move.values();
    var arn = move.arn("kinesis", "stream/" + move.id());
    var stream =
        move.declareMain("aws_kinesis_stream")
            .set("name", move.id())
            .set("arn", arn)
            .copy(values, ARGUMENTS)
            .byDefault("encryption_type", "NONE");
    // The schema requires a name, which the pipeline does not use.
    values.get("name").ignore();
    var policy = values.get("policy");
    if (policy.isPresent()) {
      policy.ignore();
      move.declare("aws_kinesis_resource_policy", move.id() + "-policy", policy)
          .set("resource_arn", arn);
    }
    var domain = values.get("es_identifier");
    domain.text().filter(it -> !it.isEmpty()).ifPresent(it -> forwarding(it, domain));
    var object = move.plan("Resource", move.id(), stream);
    move.secret()
        .writerOfRecipe(object, "kinesis-stream")
        .write("stream_name", "{{ stream }}")
        .write(List.of("aws_region"));
    new OldUser(move).replace(IdentitySpec.Level.ReadWrite, List.of(object));
  }

  private void forwarding(String domain, Field field) {
    var function = move.id() + "-lambda";
    move.pin("aws_elasticsearch_domain." + domain, field);
    move.inState("aws_iam_role", function + "-execution-role");
    move.inState("aws_iam_policy", function + "-execution-policy");
    move.inState("aws_iam_role_policy_attachment", function + "-execution-policy");
    if (move.inventory()
        .find(move.entry().account(), "elasticsearch", domain)
        .filter(DomainEntry::hasPassword)
        .isPresent()) {
      move.inState("aws_iam_role_policy_attachment", function + "-secretsmanager-policy");
    }
    move.inState("aws_lambda_function", function);
    move.inState("aws_lambda_event_source_mapping", function);
    field.omit(
        "function "
            + function
            + " goes on sending records to the domain, and Chandler does not manage it");
  }
}
