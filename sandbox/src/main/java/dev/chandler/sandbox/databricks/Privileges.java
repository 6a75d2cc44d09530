package dev.chandler.sandbox.databricks;

import com.google.common.base.Splitter;
import java.util.List;

/** What can be granted on each type of securable. */
final class Privileges {
  static final String ALL = "ALL_PRIVILEGES";

  private static final String TABLE = "ALL_PRIVILEGES APPLY_TAG MANAGE MODIFY SELECT";
  private static final String SCHEMA =
      TABLE
          + " CREATE_FUNCTION CREATE_MATERIALIZED_VIEW CREATE_MODEL CREATE_TABLE CREATE_VOLUME"
          + " EXECUTE EXTERNAL_USE_SCHEMA READ_VOLUME REFRESH USE_SCHEMA WRITE_VOLUME";
  private static final String STORAGE =
      "ALL_PRIVILEGES CREATE_EXTERNAL_TABLE MANAGE READ_FILES WRITE_FILES";
  private static final String METASTORE =
      "CREATE_CATALOG CREATE_CLEAN_ROOM CREATE_CONNECTION CREATE_EXTERNAL_LOCATION CREATE_PROVIDER"
          + " CREATE_RECIPIENT CREATE_SERVICE_CREDENTIAL CREATE_SHARE CREATE_STORAGE_CREDENTIAL"
          + " MANAGE_ALLOWLIST SET_SHARE_PERMISSION USE_MARKETPLACE_ASSETS USE_PROVIDER USE_RECIPIENT USE_SHARE";

  private Privileges() {}

  static List<String> on(Securable.Type type) {
    var names =
        switch (type) {
          case METASTORE -> METASTORE;
          case STORAGE_CREDENTIAL -> STORAGE + " CREATE_EXTERNAL_LOCATION";
          case EXTERNAL_LOCATION ->
              STORAGE
                  + " BROWSE CREATE_EXTERNAL_VOLUME CREATE_FOREIGN_SECURABLE CREATE_MANAGED_STORAGE";
          case CATALOG -> SCHEMA + " BROWSE CREATE_SCHEMA USE_CATALOG";
          case SCHEMA -> SCHEMA;
          case TABLE -> TABLE;
          case VOLUME -> "ALL_PRIVILEGES APPLY_TAG MANAGE READ_VOLUME WRITE_VOLUME";
          case FUNCTION, REGISTERED_MODEL -> "ALL_PRIVILEGES EXECUTE MANAGE";
          case CONNECTION, CREDENTIAL, CLEAN_ROOM -> "ALL_PRIVILEGES MANAGE";
          case SHARE, RECIPIENT, PROVIDER -> "";
        };
    return Splitter.on(' ').omitEmptyStrings().splitToList(names);
  }
}
