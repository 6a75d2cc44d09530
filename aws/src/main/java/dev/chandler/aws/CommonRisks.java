package dev.chandler.aws;

import dev.chandler.core.DataRisks;

/** The decisions on the fields that all kinds in an AWS account have. */
public final class CommonRisks {
  /**
   * An object's account, name and region are fixed once set, but a retained one can be declared
   * again with others. A deletion policy comes from no Preset.
   */
  public static final DataRisks PLACED =
      DataRisks.NONE
          .and(DataRisks.Risk.DESTROYS, "name region")
          .and(DataRisks.Risk.NONE, "account preset tags deletionPolicy adopt suspend");

  public static final DataRisks CLOUD = PLACED.and(DataRisks.Risk.NONE, "secret");

  private CommonRisks() {}
}
