package dev.chandler.importers.kinds;

import dev.chandler.api.CloudSpec;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import java.util.List;
import java.util.Optional;

/** The KMS key of a bucket, a queue or a topic. */
record KeyField(Draft draft) {

  /** Sets the key, which a spec can name only by its ARN. */
  void set(String key) {
    if (key.matches(CloudSpec.KMS_KEY)) {
      draft.set("kmsKeyArn", key);
    } else if (!key.isEmpty() && !key.contains("alias/aws/")) {
      draft.remark(
          Remark.Kind.OMISSION,
          "stays under the key "
              + key
              + ", which is not a key's ARN. Roles need their own access to it");
    }
  }

  /**
   * Refers to the key if that is imported too. A reference would have Chandler add to the key's
   * policy for each subscription, so a Queue that has any keeps the ARN.
   */
  void link(Drafts drafts) {
    if (!draft.spec().has("subscriptions")) {
      drafts
          .withArn("Resource", draft.spec().path("kmsKeyArn").asText())
          .filter(it -> it.spec().path("recipe").asText().equals("kms-key"))
          .ifPresent(
              key -> {
                draft.spec().remove("kmsKeyArn");
                draft.set("kmsKey", "resource/" + key.name());
              });
    }
  }

  /** The key's ARN in a list, however the spec names it. Empty if the spec has no key. */
  List<String> arns(Drafts drafts) {
    var reference = draft.spec().path("kmsKey").asText().replace("resource/", "");
    return Optional.ofNullable(draft.spec().path("kmsKeyArn").textValue())
        .or(() -> drafts.named("Resource", reference).map(it -> it.main().arn()))
        .stream()
        .toList();
  }
}
