package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Translator;

/** Kinesis data streams, as Resources of the Recipe {@code kinesis-stream}. */
final class StreamTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var stream : drafts.free("aws_kinesis_stream")) {
      BuiltInDraft.adopt(drafts, "kinesis-stream", stream, stream.text("name"))
          .ifPresent(StreamTranslator::describe);
    }
  }

  private static void describe(BuiltInDraft resource) {
    var stream = resource.main();
    resource.input("retention_hours", stream.get("retention_period"), 24);
    if (!stream.block("stream_mode_details").path("stream_mode").asText().equals("ON_DEMAND")) {
      resource.input("shards", stream.get("shard_count"), 0);
    }
    resource.keptIf(!stream.get("shard_level_metrics").isEmpty(), "its metrics for each shard");
    resource.tightenIf(stream.text("encryption_type").equals("NONE"), "is not encrypted");
    resource.takeAsTheyAre("aws_kinesis_resource_policy", "resource_arn");
  }

  @Override
  public void link(Draft draft, Drafts drafts) {
    BuiltInDraft.linkKey(draft, drafts, draft.main().text("kms_key_id"));
  }
}
