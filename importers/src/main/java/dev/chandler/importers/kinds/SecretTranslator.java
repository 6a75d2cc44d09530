package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;

/**
 * Secrets in Secrets Manager, as Resources of the Recipe {@code secret}. No value is read or
 * written.
 */
final class SecretTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var secret : drafts.free("aws_secretsmanager_secret")) {
      if (secret.text("name").startsWith("AmazonMSK_")) {
        drafts.leave(secret, "is a login of a Kafka cluster, which only a KafkaUser takes");
      } else {
        BuiltInDraft.adopt(drafts, "secret", secret, secret.text("name"))
            .ifPresent(SecretTranslator::describe);
      }
    }
  }

  private static void describe(BuiltInDraft resource) {
    resource.keptIf(!resource.main().get("replica").isEmpty(), "its replicas");
    resource.takeAsTheyAre("aws_secretsmanager_secret_policy", "secret_arn");
    resource.takeAsTheyAre("aws_secretsmanager_secret_rotation", "secret_id");
    for (var version : resource.satellites("aws_secretsmanager_secret_version", "secret_id")) {
      resource.draft().take(version);
      resource
          .draft()
          .remark(
              Remark.Kind.OMISSION,
              version,
              "the secret keeps its value, which nothing will update. To change it, put a new one in Secrets Manager");
    }
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(draft, drafts, draft.main().text("kms_key_id"));
  }
}
