package dev.chandler.aws.database;

import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.Placement;
import dev.chandler.aws.database.DatabaseKind.Source;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Reference;
import java.util.Map;

/** Works out what a replica takes from its source. */
record ReplicaSource(DatabaseSpec spec, Placement place, BlueprintContext context) {

  /** The key under which an adopted replica saves the storage that its source had then. */
  private static final String STORAGE = "source-storage";

  /**
   * The source. An adopted replica follows its storage only from the next change of that.
   *
   * @param save the blueprint's saved values, to which that storage is added
   */
  Source read(Reference reference, Map<String, String> save) {
    place.checkSameAccount("spec.replicaOf", reference, context.outputsOf(reference));
    var source = context.outputsOf(reference).as(Source.class);
    if (!place.adopted()) {
      checkCanBeCopied(reference, source);
    }
    if (!place.addsNothingUnasked(context)) {
      return source;
    }
    var storage = source.storageGiB() + "/" + source.maxStorageGiB();
    save.put(STORAGE, context.saved().getOrDefault(STORAGE, storage));
    return storage.equals(save.get(STORAGE)) ? withoutStorage(source) : source;
  }

  private void checkCanBeCopied(Reference reference, Source source) {
    if (source.backupRetentionDays() == 0) {
      throw Failure.invalid(
          "spec.replicaOf",
          reference + " keeps no backups, which a replica needs",
          "Set its spec.backupRetentionDays.");
    }
    if (source.encrypted() && !source.region().equals(place.region()) && spec.kmsKeyArn() == null) {
      throw Failure.invalid(
          "spec.kmsKeyArn",
          "a replica of an encrypted database in another region needs a key",
          "Name one in " + place.region() + ".");
    }
  }

  private static Source withoutStorage(Source source) {
    return new Source(
        source.arn(),
        source.region(),
        source.engine(),
        source.engineVersion(),
        source.encrypted(),
        source.backupRetentionDays(),
        0,
        null,
        source.database(),
        source.username(),
        source.password());
  }
}
