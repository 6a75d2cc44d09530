package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Translator;

/** CloudWatch log groups, as Resources of the Recipe {@code log-group}. */
final class LogGroupTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var group : drafts.free("aws_cloudwatch_log_group")) {
      BuiltInDraft.adopt(drafts, "log-group", group, group.text("name"))
          .ifPresent(LogGroupTranslator::describe);
    }
  }

  private static void describe(BuiltInDraft resource) {
    resource.input("days", resource.main().get("retention_in_days"), 30);
    resource.keptIf(!resource.main().text("kms_key_id").isEmpty(), "its key");
    resource.takeAsTheyAre("aws_cloudwatch_log_data_protection_policy", "log_group_name");
    resource.takeAsTheyAre("aws_cloudwatch_log_stream", "log_group_name");
  }
}
