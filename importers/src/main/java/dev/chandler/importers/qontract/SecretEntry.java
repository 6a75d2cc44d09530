package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.Remark;
import java.util.List;

/** A {@code secrets-manager} entry. The old pipeline gives its secret no tags. */
record SecretEntry(Move move) {

  void declare() {
    var origin = move.entry().own().get("identifier");
    var secret =
        move.declare("aws_secretsmanager_secret", move.id(), origin)
            .set("name", move.id())
            .set("arn", move.arn("secretsmanager", "secret:" + move.id()));
    move.inState("aws_secretsmanager_secret_version", move.id());
    move.entry().own().get("tags").omit("the old pipeline never applied these");
    move.values().get("secret_format").ignore();
    move.values()
        .get("secret")
        .or(origin)
        .remark(
            Remark.Kind.HARM,
            "the secret keeps its value, but a change in Vault no longer reaches it. Put new values in Secrets Manager");
    move.secret()
        .writerOfRecipe(move.plan("Resource", move.id(), secret), "secret")
        .write(List.of("arn"));
    move.secret().keep(origin, List.of("version_id"));
  }
}
