package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Translator;
import java.util.Optional;

/**
 * CloudFront distributions that serve one bucket, as Resources of the Recipe {@code cloudfront}. A
 * distribution has no name, so it is adopted by its id.
 */
final class DistributionTranslator implements Translator {

  private static final String BUCKET_HOST = ".+[.]s3([.-][a-z0-9-]+)*[.]amazonaws[.]com([.]cn)?";

  @Override
  public void draft(Drafts drafts) {
    for (var distribution : drafts.free("aws_cloudfront_distribution")) {
      misfit(distribution)
          .ifPresentOrElse(
              why -> drafts.leave(distribution, why),
              () ->
                  BuiltInDraft.adopt(drafts, "cloudfront", distribution, distribution.text("id"))
                      .ifPresent(DistributionTranslator::describe));
    }
  }

  private static Optional<String> misfit(Instance distribution) {
    if (distribution.text("id").isEmpty()) {
      return Optional.of("can be adopted only by its id, which is not known");
    }
    if (BuiltInDraft.isOff(distribution.get("enabled"))) {
      return Optional.of("is disabled, and the Recipe cloudfront would enable it");
    }
    var origins = distribution.get("origin");
    return Optional.of(
            "has other origins than one bucket, which is all that the Recipe cloudfront serves")
        .filter(
            _ ->
                origins.size() > 1
                    || origins
                        .valueStream()
                        .anyMatch(it -> !it.path("domain_name").asText().matches(BUCKET_HOST)));
  }

  private static void describe(BuiltInDraft resource) {
    var distribution = resource.main();
    resource.input("default_root_object", distribution.get("default_root_object"));
    resource.input("price_class", distribution.get("price_class"), "PriceClass_All");
    resource.keptIf(true, "its origin, behaviors, host names and certificate");
    resource.weakIf(
        distribution.attributes().findValuesAsText("viewer_protocol_policy").contains("allow-all"),
        "serves plain HTTP. Change that in CloudFront");
  }
}
