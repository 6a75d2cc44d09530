package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** The database that a user may use, and how. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DatabaseUserSpec(
    String account,
    @Pattern(NAME)
        @Size(max = 63)
        @JsonPropertyDescription(
            "Only for spec.adopt: the name of the existing user. Otherwise Chandler generates a name that no other namespace can get. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the user and its state, and an object with the same name can use them again. Delete drops the user, and no data. Default: Delete, or Retain for what was adopted.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a LogicalDatabase in this namespace, or namespace/name of one that is shared with it. It is required. Once the user exists, it can change only to a name that this database has moved to.")
        String database,
    @JsonPropertyDescription(
            "Read selects from every table, including those that are made later. ReadWrite also inserts, updates and deletes. Neither changes the schema. Default: Read.")
        Level level,
    @Nullable Integer connectionLimit,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of a Secret whose key named password holds the password. Editing it rotates the password. Default: a generated one.")
        @Nullable String passwordSecret,
    @Nullable String rotateEvery,
    String rotationGrace)
    implements DatabaseLoginSpec {

  public DatabaseUserSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Delete);
    database = requireNonNullElse(database, "");
    level = requireNonNullElse(level, Level.Read);
    rotationGrace = requireNonNullElse(rotationGrace, "5m");
  }

  /** The level of access, spelled as in manifests. */
  public enum Level {
    Read,
    ReadWrite
  }
}
