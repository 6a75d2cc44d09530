package dev.chandler.importers.kinds;

import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Translator;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** KMS keys, as Resources of the Recipe {@code kms-key}. A key's name is its alias. */
final class KeyTranslator implements Translator {

  static final String RECIPE = "kms-key";

  @Override
  public void draft(Drafts drafts) {
    for (var key : drafts.free("aws_kms_key")) {
      var aliases = aliasesOf(key, drafts);
      if (aliases.isEmpty()) {
        drafts.leave(
            key,
            "has no alias, by which the Recipe kms-key would find it. Give it an aws_kms_alias first");
      } else if (BuiltInDraft.isOff(key.get("is_enabled"))) {
        drafts.leave(key, "is disabled, and the Recipe kms-key would enable it");
      } else {
        var name = aliases.getFirst().text("name").replaceFirst("^alias/", "");
        BuiltInDraft.adopt(drafts, RECIPE, key, name).ifPresent(it -> describe(it, aliases));
      }
      aliases.forEach(it -> drafts.leave(it, "is part of " + key.address() + ", which stays"));
    }
  }

  private static List<Instance> aliasesOf(Instance key, Drafts drafts) {
    return Stream.of(key.text("key_id"), key.text("id"), key.arn())
        .distinct()
        .flatMap(it -> drafts.estate().where("aws_kms_alias", "target_key_id", it).stream())
        // The replicas of a key have its id.
        .filter(it -> it.region().isEmpty() || it.region().equals(key.region()))
        .sorted(Comparator.comparing(it -> it.text("name")))
        .toList();
  }

  private static void describe(BuiltInDraft resource, List<Instance> aliases) {
    var key = resource.main();
    resource.draft().take(aliases.getFirst());
    aliases.stream().skip(1).forEach(resource::takeAsItIs);
    resource.takeAsTheyAre("aws_kms_key_policy", "key_id");
    var canRotate = key.text("customer_master_key_spec").matches("|SYMMETRIC_DEFAULT");
    resource.tightenIf(
        canRotate && BuiltInDraft.isOff(key.get("enable_key_rotation")), "does not rotate");
  }
}
