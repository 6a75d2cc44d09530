package dev.chandler.aws;

import dev.chandler.core.DataRisks;

/** The data risks of the spec fields that all AWS kinds have. */
public final class CommonRisks {
  /**
   * An object's account, name and region are immutable, but a retained object can be declared again
   * with other values. A Preset cannot set the deletion policy.
   */
  public static final DataRisks PLACED =
      DataRisks.NONE
          .and(DataRisks.Risk.DESTROYS, "name region")
          .and(DataRisks.Risk.NONE, "account preset tags deletionPolicy adopt suspend");

  public static final DataRisks CLOUD = PLACED.and(DataRisks.Risk.NONE, "secret");

  /** For a kind that has {@code spec.drift}. */
  public static final DataRisks REPORTABLE = CLOUD.and(DataRisks.Risk.NONE, "drift");

  /** For a Bucket, a Queue or a Topic. Old data stays readable under the key that it had. */
  public static final DataRisks WITH_POLICY =
      REPORTABLE.and(DataRisks.Risk.NONE, "kmsKey kmsKeyArn sharedWith statements");

  private CommonRisks() {}
}
