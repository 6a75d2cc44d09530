package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Translator;
import java.util.Optional;

/** ECR repositories, as Resources of the Recipe {@code ecr-repository}. */
final class RepositoryTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var repository : drafts.free("aws_ecr_repository")) {
      BuiltInDraft.adopt(drafts, "ecr-repository", repository, repository.text("name"))
          .ifPresent(RepositoryTranslator::describe);
    }
  }

  private static void describe(BuiltInDraft resource) {
    var repository = resource.main();
    var mutability = repository.text("image_tag_mutability");
    if (mutability.equals("MUTABLE")) {
      resource.input("mutable_tags", true);
    }
    resource.weakIf(
        mutability.startsWith("MUTABLE"),
        "lets a push move a tag. To change that, set inputs.mutable_tags: false");
    resource.keptIf(mutability.endsWith("_WITH_EXCLUSION"), "its exceptions for some tags");
    resource.tightenIf(
        BuiltInDraft.isOff(repository.block("image_scanning_configuration").path("scan_on_push")),
        "does not scan what is pushed");
    for (var policy : resource.satellites("aws_ecr_lifecycle_policy", "repository")) {
      expiryIn(policy)
          .ifPresentOrElse(
              days -> {
                resource.input("expire_untagged_days", days);
                resource.draft().take(policy);
              },
              () -> resource.takeAsItIs(policy));
    }
    resource.takeAsTheyAre("aws_ecr_repository_policy", "repository");
  }

  private static Optional<Integer> expiryIn(Instance policy) {
    JsonNode document;
    try {
      document = Json.read(policy.text("policy"));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
    return Optional.of(document.at("/rules/0/selection/countNumber").asInt())
        .filter(it -> document.equals(expiryAfter(it)));
  }

  /** The policy that the Recipe writes. The provider would replace one that differs at all. */
  private static JsonNode expiryAfter(int days) {
    return Json.read(
        """
        {"rules": [{"rulePriority": 1, "action": {"type": "expire"}, "selection":
          {"tagStatus": "untagged", "countType": "sinceImagePushed", "countUnit": "days", "countNumber": %d}}]}
        """
            .formatted(days));
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(
        draft, drafts, draft.main().block("encryption_configuration").path("kms_key").asText(""));
  }
}
