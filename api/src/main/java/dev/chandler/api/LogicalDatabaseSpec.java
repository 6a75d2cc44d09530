package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server that a database is in, and what the database starts with. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record LogicalDatabaseSpec(
    String account,
    @Pattern(NAME)
        @Size(max = 63)
        @JsonPropertyDescription(
            "Only for spec.adopt: the name of the existing database. Otherwise Chandler generates a name that no other namespace can get. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the database, its login and its state, and an object with the same name can use them again. Delete drops it, after an approval if it has any table. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a Database in this namespace, or namespace/name of one that is shared with it. Changing it switches to this database's copy on a restored server, after an approval.")
        @Nullable String server,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "In place of server: the name of a Secret with an administrator's login, under the keys type, host, port, username and password. The Account's allowedDatabaseHosts must list that host.")
        @Nullable String serverSecret,
    @Size(max = 50)
        @JsonPropertyDescription(
            "PostgreSQL extensions to install, in this order, from the Database's allowedExtensions. Removing one needs an approval. Default: none.")
        List<String> extensions,
    @Nullable Integer connectionLimit,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a LogicalDatabase in this namespace, or namespace/name of one that is shared with it. This database starts as a copy of that one, which may be in use and on another server. It has no effect later.")
        @Nullable String cloneOf,
    @JsonPropertyDescription(
            "A label selector for the other namespaces that may read all its data, with a clone, a DatabaseUser or an Identity. They cannot write. Default: none.")
        @Nullable NamespaceSelector sharedWith,
    @Nullable String rotateEvery,
    String rotationGrace,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete drop a database that has tables, with no approval. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements DatabaseLoginSpec, SharedSpec {

  public LogicalDatabaseSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    extensions = requireNonNullElse(extensions, List.of());
    rotationGrace = requireNonNullElse(rotationGrace, "5m");
  }

  @Override
  public @Nullable NamespaceSelector sharedNamespaces() {
    return sharedWith;
  }
}
